#include <cstdlib>
#include <rankfit/live_topology.hpp>
#include <rankfit/load_topology.hpp>

#include "backends/linux/affinity.hpp"
#include "backends/linux/launcher.hpp"
#include "base/fail.hpp"

namespace rankfit {
namespace {

CpuSet held_cpus() {
  CpuSet cpus = openmp_place_cpus();
  for (const int thread : process_threads()) cpus |= thread_affinity(thread).value_or(CpuSet());
  return cpus;
}

class LiveTopology : public TopologySource {
 public:
  [[nodiscard]] Topology topology() const override {
    const char* const source = std::getenv("RANKFIT_TOPOLOGY");
    if (source == nullptr || *source == '\0') return load_topology("");
    return in_context("RANKFIT_TOPOLOGY", [&] { return load_topology(source); });
  }

  [[nodiscard]] ProcessFacts process() const override {
    const CpuSet held = held_cpus();
    return {host_name(), held, held | permitted_cpus(), live_launcher().local_size};
  }
};

}  // namespace

std::unique_ptr<TopologySource> live_topology() { return std::make_unique<LiveTopology>(); }

}  // namespace rankfit
