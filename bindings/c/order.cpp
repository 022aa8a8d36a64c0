#include "bindings/c/order.hpp"

#include "base/fail.hpp"
#include "bindings/c/callback_communicator.hpp"
#include "bindings/c/collective.hpp"
#include "core/order/request.hpp"

namespace rankfit::c {
namespace {

void check_count(int count) {
  if (count < 0) refuse("the count is negative, or the arrays differ in size");
}

template <class Read>
int make_order(const rankfit_communicator* job, const RankfitOptions* options, RankfitOrder** order,
               Read read_arguments) {
  return make_collectively(order, [&] {
    const std::unique_ptr<Communicator> ranks =
        callback_communicator(job, accepted(options).interrupted);
    return on_all_ranks(*ranks, options, order, [&](const api::Call& call) {
      const TrafficArguments arguments = read_arguments();
      OrderOptions wanted = order::order_options_of(*call.given);
      wanted.face_bytes = arguments.face_bytes;
      return RankfitOrder{.value = api::new_rank(*ranks, arguments.traffic, wanted, call.gpu_query,
                                                 call.interrupted)};
    });
  });
}

}  // namespace

TrafficArguments neighbours_of(int count, const int* peers, const std::int64_t* bytes) {
  check_count(count);
  const std::vector<int> ranks = copy_of(peers, count, "the list of peers");
  std::vector<Neighbour> neighbours;
  for (const std::int64_t amount : copy_of(bytes, count, "the list of bytes"))
    neighbours.push_back({ranks[neighbours.size()], amount});
  return {std::move(neighbours)};
}

TrafficArguments grid_of(int ndims, const int* dims, const int* periods,
                         const std::int64_t* face_bytes) {
  check_count(ndims);
  return {api::CartesianGrid{copy_of(dims, ndims, "dims"),
                             copy_of(periods, periods != nullptr ? ndims : 0, "periods")},
          copy_of(face_bytes, face_bytes != nullptr ? ndims : 0, "face_bytes")};
}

}  // namespace rankfit::c

using namespace rankfit;
using namespace rankfit::c;

int rankfit_order_create(const rankfit_communicator* job, int count, const int peers[],
                         const int64_t bytes[], const rankfit_options* options,
                         rankfit_order** order) {
  return make_order(job, options, order, [&] { return neighbours_of(count, peers, bytes); });
}

int rankfit_order_create_cart(const rankfit_communicator* job, int ndims, const int dims[],
                              const int periods[], const int64_t face_bytes[],
                              const rankfit_options* options, rankfit_order** order) {
  return make_order(job, options, order, [&] { return grid_of(ndims, dims, periods, face_bytes); });
}

int rankfit_order_rank(const rankfit_order* order) { return or_empty(order).value.rank; }

int rankfit_order_successor(const rankfit_order* order) { return or_empty(order).value.successor; }

const char* rankfit_order_error_message(const rankfit_order* order) {
  return message_of(order, "there is no order");
}

void rankfit_order_free(rankfit_order* order) { delete order; }
