#include "api/order/live_order.hpp"

#include <cstdlib>
#include <rankfit/collectives.hpp>
#include <rankfit/live_topology.hpp>

#include "api/machine/chosen_vendor.hpp"

namespace rankfit::order {
namespace {

template <class Choose>
NewRank on_this_machine(Communicator& job, OrderOptions options, Choose choose) {
  const char* address = std::getenv("SLURM_TOPOLOGY_ADDR");
  if (options.network_address.empty() && address != nullptr) options.network_address = address;
  const std::unique_ptr<TopologySource> machine = agree(job, live_topology);
  std::vector<GpuId> chosen;
  if (options.gpu) chosen.push_back(*options.gpu);
  // The same discovery as in place(MPI_Comm), so that both give a rank the same GPU.
  return choose(*machine, ChosenVendorDevices(DeviceDiscovery::driver, *machine, chosen), options);
}

}  // namespace

NewRank new_rank_live(Communicator& job, const std::vector<Neighbour>& neighbours,
                      const OrderOptions& options) {
  return on_this_machine(job, options, [&](auto& machine, const auto& devices, auto& completed) {
    return new_rank(job, machine, devices, neighbours, completed);
  });
}

NewRank new_cart_rank_live(Communicator& job, const std::vector<int>& dims,
                           const std::vector<int>& periods, const OrderOptions& options) {
  return on_this_machine(job, options, [&](auto& machine, const auto& devices, auto& completed) {
    return new_cart_rank(job, machine, devices, dims, periods, completed);
  });
}

}  // namespace rankfit::order
