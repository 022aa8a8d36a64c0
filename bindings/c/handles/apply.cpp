
#include "api/place.hpp"
#include "base/fail.hpp"
#include "bindings/c/placement.hpp"

using namespace rankfit;
using namespace rankfit::c;

static_assert(RANKFIT_MEMORY_NONE == static_cast<int>(MemoryPolicy::none) &&
              RANKFIT_MEMORY_HBM == static_cast<int>(MemoryPolicy::hbm));

int rankfit_apply(rankfit_placement* placement, int memory_policy) {
  return status_of(placement, [&] {
    const PlacedRank& rank = usable(placement, "placement to apply").rank;
    if (memory_policy < RANKFIT_MEMORY_AS_PLACED || memory_policy > RANKFIT_MEMORY_HBM)
      refuse("there is no memory policy {}", memory_policy);
    std::optional<MemoryPolicy> memory;
    if (memory_policy != RANKFIT_MEMORY_AS_PLACED)
      memory = static_cast<MemoryPolicy>(memory_policy);
    placement->add_findings(api::apply(rank, memory));
  });
}
