#include <cstdlib>
#include <rankfit/live_topology.hpp>
#include <rankfit/load_topology.hpp>

#include "backends/process/process_facts.hpp"
#include "base/fail.hpp"

namespace rankfit {
namespace {

class LiveTopology : public TopologySource {
 public:
  [[nodiscard]] Topology topology() const override {
    const char* const source = std::getenv("RANKFIT_TOPOLOGY");
    if (source == nullptr || *source == '\0') return load_topology("");
    return in_context("RANKFIT_TOPOLOGY", [&] { return load_topology(source); });
  }

  [[nodiscard]] ProcessFacts process() const override { return live_process_facts(); }
};

}  // namespace

std::unique_ptr<TopologySource> live_topology() { return std::make_unique<LiveTopology>(); }

}  // namespace rankfit
