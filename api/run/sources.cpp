#include "api/run/sources.hpp"

#include "api/machine/chosen_topology.hpp"
#include "api/machine/chosen_vendor.hpp"
#include "api/machine/fixed_sources.hpp"
#include "api/plan/workers.hpp"
#include "backends/process/ancestry.hpp"

namespace rankfit {
namespace {

/// A launcher inside an outer run may bind its ranks with no regard to its own mask, as Open MPI
/// does. Such a rank is taken to hold the outer run's share instead.
class ConfinedMachine : public TopologySource {
 public:
  ConfinedMachine(const TopologySource& machine, std::optional<CpuSet> share)
      : machine_(machine), share_(std::move(share)) {}

  [[nodiscard]] Topology topology() const override { return machine_.topology(); }
  [[nodiscard]] Topology topology_with_links() const override {
    return machine_.topology_with_links();
  }

  [[nodiscard]] ProcessFacts process() const override {
    ProcessFacts process = machine_.process();
    if (!share_) return process;
    const CpuSet reachable = process.allowed & *share_;
    if (reachable.empty()) return process;  // It has been moved to another cpuset since.
    process.allowed = reachable;
    if (!(process.cpus - reachable).empty()) process.cpus = reachable;
    return process;
  }

 private:
  const TopologySource& machine_;
  std::optional<CpuSet> share_;
};

}  // namespace

RunSources run_sources(const RunRequest& request, const TopologySource& live,
                       const PlacedProcess& own, const Environment& inherited) {
  if (!request.topology.empty()) {
    const Topology topology =
        request.described ? *request.described : chosen_topology(request.topology, Links::read);
    const ProcessFacts unbound{host_name(), topology.allowed_cpus(), topology.allowed_cpus()};
    return {std::make_unique<FixedMachine>(topology, unbound),
            std::make_unique<FixedDevices>(gpus_as_planned(topology, request.placement))};
  }
  RunSources sources{std::make_unique<ConfinedMachine>(
      live, request.keep_cpus ? std::nullopt : outer_share(inherited, own, process_ancestry))};
  sources.devices = std::make_unique<ChosenVendorDevices>(DeviceDiscovery::files_first,
                                                          *sources.machine, request.placement.gpus);
  return sources;
}

}  // namespace rankfit
