#include <rankfit/live_topology.hpp>

#include "api/machine/chosen_topology.hpp"
#include "backends/process/process_facts.hpp"

namespace rankfit {
namespace {

class LiveTopology : public TopologySource {
 public:
  [[nodiscard]] Topology topology() const override { return chosen_topology("", Links::skip); }

  [[nodiscard]] Topology topology_with_links() const override {
    return chosen_topology("", Links::read);
  }

  [[nodiscard]] ProcessFacts process() const override { return live_process_facts(); }
};

}  // namespace

std::unique_ptr<TopologySource> live_topology() { return std::make_unique<LiveTopology>(); }

}  // namespace rankfit
