#include <rankfit/live_topology.hpp>

#include "api/machine/chosen_topology.hpp"
#include "backends/process/process_facts.hpp"

namespace rankfit {
namespace {

class LiveTopology : public TopologySource {
 public:
  explicit LiveTopology(sysfs::PciScan* scan) : scan_(scan) {}

  [[nodiscard]] Topology topology() const override {
    return chosen_topology("", Links::skip, scan_);
  }

  [[nodiscard]] Topology topology_with_links() const override {
    return chosen_topology("", Links::read, scan_);
  }

  [[nodiscard]] ProcessFacts process() const override { return live_process_facts(); }

 private:
  sysfs::PciScan* scan_;
};

}  // namespace

std::unique_ptr<TopologySource> live_topology() { return live_topology(nullptr); }

std::unique_ptr<TopologySource> live_topology(sysfs::PciScan* scan) {
  return std::make_unique<LiveTopology>(scan);
}

}  // namespace rankfit
