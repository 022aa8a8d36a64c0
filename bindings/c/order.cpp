#include "bindings/c/order.hpp"

#include <cstdlib>
#include <rankfit/collectives.hpp>
#include <rankfit/live_topology.hpp>

#include "bindings/c/callback_communicator.hpp"
#include "bindings/c/child_devices.hpp"
#include "bindings/c/options.hpp"

namespace rankfit::c {
namespace {

OrderOptions order_options_of(const Request& request) {
  OrderOptions options = request.order;
  const PlanOptions& placement = request.run.placement;
  options.use_gpus = placement.gpus_per_rank != 0;
  if (placement.gpus.size() > 1 || !placement.gpu_indexes.empty()) {
    throw Error(ErrorKind::input, "for an order, gpus is the PCI address of this rank's own GPU");
  }
  if (!placement.gpus.empty()) options.gpu = placement.gpus.front();
  if (const char* address = std::getenv("SLURM_TOPOLOGY_ADDR")) options.network_address = address;
  return options;
}

/// `choose` is new_rank() or new_cart_rank() with the caller's traffic.
template <class Choose>
int make_order(const rankfit_communicator* job, const RankfitOptions* options, RankfitOrder** order,
               Choose choose) {
  return make_collectively(order, [&] {
    const std::unique_ptr<Communicator> ranks =
        callback_communicator(job, accepted(options).interrupted);
    return RankfitOrder{
        .value = agree(*ranks, [&] {
          require_room(order);
          const Request& request = checked(options);
          const ChildDevices devices(request.run.placement.gpus, request.interrupted);
          return choose(*ranks, *live_topology(), devices, order_options_of(request));
        })};
  });
}

}  // namespace
}  // namespace rankfit::c

using namespace rankfit;
using namespace rankfit::c;

int rankfit_order_create(const rankfit_communicator* job, int count, const int peers[],
                         const int64_t bytes[], const rankfit_options* options,
                         rankfit_order** order) {
  return make_order(job, options, order,
                    [&](Communicator& ranks, const auto& machine, const auto& devices,
                        const OrderOptions& wanted) {
                      const std::vector<std::int64_t> sent =
                          copy_of(bytes, count, "the list of bytes");
                      std::vector<Neighbour> neighbours;
                      for (const int peer : copy_of(peers, count, "the list of peers")) {
                        neighbours.push_back({peer, sent[neighbours.size()]});
                      }
                      return new_rank(ranks, machine, devices, neighbours, wanted);
                    });
}

int rankfit_order_create_cart(const rankfit_communicator* job, int ndims, const int dims[],
                              const int periods[], const int64_t face_bytes[],
                              const rankfit_options* options, rankfit_order** order) {
  return make_order(
      job, options, order,
      [&](Communicator& ranks, const auto& machine, const auto& devices, OrderOptions wanted) {
        const std::vector<int> grid = copy_of(dims, ndims, "dims");
        wanted.face_bytes = copy_of(face_bytes, face_bytes != nullptr ? ndims : 0, "face_bytes");
        return new_cart_rank(ranks, machine, devices, grid,
                             copy_of(periods, periods != nullptr ? ndims : 0, "periods"), wanted);
      });
}

int rankfit_order_rank(const rankfit_order* order) { return or_empty(order).value.rank; }

int rankfit_order_successor(const rankfit_order* order) { return or_empty(order).value.successor; }

const char* rankfit_order_error_message(const rankfit_order* order) {
  return message_of(order, "there is no order");
}

void rankfit_order_free(rankfit_order* order) { delete order; }
