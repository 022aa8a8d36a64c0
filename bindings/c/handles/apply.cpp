#include <rankfit/apply.hpp>

#include "bindings/c/placement.hpp"
#include "backends/process/affinity.hpp"
#include "backends/process/loaded_openmp.hpp"
#include "base/fail.hpp"

using namespace rankfit;
using namespace rankfit::c;

namespace {

static_assert(RANKFIT_MEMORY_NONE == static_cast<int>(MemoryPolicy::none) &&
              RANKFIT_MEMORY_HBM == static_cast<int>(MemoryPolicy::hbm));

MemoryPolicy memory_policy_of(const PlacementState& state, int given) {
  if (given == RANKFIT_MEMORY_AS_PLACED) return request_of(state).run.memory;
  if (given < RANKFIT_MEMORY_NONE || given > RANKFIT_MEMORY_HBM) {
    refuse("there is no memory policy {}", given);
  }
  return static_cast<MemoryPolicy>(given);
}

}  // namespace

int rankfit_apply(rankfit_placement* placement, int memory_policy) {
  return status_of(placement, [&] {
    const PlacementState& state = usable(placement, "placement to apply").state;
    const CpuSet before = thread_affinity(0).value_or(CpuSet());
    std::vector<Finding> findings =
        apply(state.value, {.memory = memory_policy_of(state, memory_policy)}).findings;
    // Threads that leave a part for the rest of their own rank's CPUs disturb no other rank.
    const CpuSet& own = state.rank_cpus.empty() ? state.value.cpus : state.rank_cpus;
    if (auto escape = openmp_escape(before, own, state.value.rank)) {
      findings.push_back(std::move(*escape));
    }
    placement->add_findings(findings);
  });
}
