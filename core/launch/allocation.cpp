#include "core/launch/allocation.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace rankfit {

std::optional<int> allocated_cpus(const Environment& environment) {
  std::optional<int> fewest;
  // The list reads "16(x3),8" for three nodes with 16 and one with 8.
  for (const std::string_view run :
       split(lookup(environment, "SLURM_JOB_CPUS_PER_NODE").value_or(""), ',')) {
    if (const auto count = parse_integer(run.substr(0, run.find('('))))
      fewest = std::min(*count, fewest.value_or(*count));
  }
  return fewest;
}

}  // namespace rankfit
