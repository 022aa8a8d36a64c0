#include <rankfit/live_topology.hpp>

#include "api/machine/chosen_topology.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/process_facts.hpp"
#include "base/posix/process_environment.hpp"

namespace rankfit {
namespace {

class LiveTopology : public TopologySource {
 public:
  LiveTopology() = default;
  LiveTopology(sysfs::Scan& scan, const StartedProcess& process)
      : scan_(&scan), process_(&process) {}

  [[nodiscard]] Topology topology() const override {
    return chosen_topology("", Links::skip, scan_);
  }

  [[nodiscard]] Topology topology_with_links() const override {
    return chosen_topology("", Links::read, scan_);
  }

  [[nodiscard]] ProcessFacts process() const override {
    if (process_ != nullptr)
      return live_process_facts(process_->inherited, process_->read_ancestry, *scan_);
    sysfs::Scan scan;
    return live_process_facts(process_environment(), process_ancestry, scan);
  }

 private:
  sysfs::Scan* scan_ = nullptr;
  const StartedProcess* process_ = nullptr;
};

}  // namespace

std::unique_ptr<TopologySource> live_topology() { return std::make_unique<LiveTopology>(); }

std::unique_ptr<TopologySource> live_topology(sysfs::Scan& scan, const StartedProcess& process) {
  return std::make_unique<LiveTopology>(scan, process);
}

}  // namespace rankfit
