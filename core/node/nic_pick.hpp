#pragma once

#include "core/node/decide.hpp"
#include "topology/nic_nearness.hpp"

namespace rankfit {

/// The first of a rank's nearest GPUs; null if it has none.
const PlacedGpu* nearest_gpu(const Placement& rank);

using GpuLocations = std::vector<const PciLocation*>;

/// Where all of a rank's nearest GPUs sit. A single NIC may be beside any of them.
GpuLocations nearest_gpu_locations(const Topology& topology, const Placement& rank);

/// A NIC that ranks may get, with the name and the port under which it is handed on.
struct NicOffer {
  const Nic* nic = nullptr;  ///< points into the Topology
  std::string name;
  int port = 1;
};

/// The NICs that the options name, else the machine's default ones.
std::vector<NicOffer> offered_nics(const Topology& topology, const PlanOptions& options);

/// The NIC that answers to `name`, which may end in a port as in "mlx5_0:1"; or nothing.
std::optional<NicOffer> find_nic(const Topology& topology, std::string_view name);

/// The NIC as a rank has it: with the best path from one of `gpus`, or from `cpus` if there is
/// none.
PlacedNic placed_nic(const Topology& topology, const CpuSet& cpus, const GpuLocations& gpus,
                     const NicOffer& offer);

/// How near the NIC is to the nearest of `gpus`, or to `cpus` if there is none.
NicNearness nearness_of(const Topology& topology, const CpuSet& cpus, const GpuLocations& gpus,
                        const Nic& nic);

/// Fills in the NICs of `ranks`, whose CPUs and GPUs are set: for each, those nearest to its GPUs
/// (or CPUs), with loads as even as can be, then with the most bandwidth.
void pick_nics(const NodeRequest& request, const NodeGpus& gpus, std::span<const Binding> bindings,
               std::span<Placement> ranks);

}  // namespace rankfit
