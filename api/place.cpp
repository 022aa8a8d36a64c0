#include "api/place.hpp"

#include <rankfit/apply.hpp>
#include <rankfit/collectives.hpp>

#include "backends/process/affinity.hpp"
#include "backends/process/loaded_openmp.hpp"
#include "core/place_job.hpp"

namespace rankfit::api {

PlacedRank place(Communicator& job, const Call& call, const LogCallback& log) {
  const StartedProcess process = this_process();
  OwnSources sources(process, call);
  return {.placement = place_job(
              job, sources.get(), call.given, [&] { return read_defaults_of_rank(process); }, log),
          .seen = sources.get().last_devices(),
          .gpu_variables = gpu_variables_in(process.inherited),
          .given = call.given.given()};
}

PlacedRank place(const NodeRanks& ranks, const Call& call) {
  const StartedProcess process = this_process();
  OwnSources sources(process, call);
  const Defaults defaults = agree(*ranks.communicator, [&] {
    return defaults_of_program(read_defaults_of_rank(process), sources.get(), call.given);
  });
  return place_launched(ranks, process, sources.get(), call.given, defaults);
}

std::vector<Finding> apply(const PlacedRank& rank, std::optional<MemoryPolicy> memory) {
  const CpuSet before = thread_affinity(0).value_or(CpuSet());
  std::vector<Finding> findings =
      rankfit::apply(rank.placement, {.memory = memory.value_or(rank.settings()->memory)}).findings;
  // Threads that leave a part for the rest of their own rank's CPUs disturb no other rank.
  const CpuSet& own = rank.rank_cpus.empty() ? rank.placement.cpus : rank.rank_cpus;
  if (auto escape = openmp_escape(before, own, rank.placement.rank))
    findings.push_back(std::move(*escape));
  return findings;
}

}  // namespace rankfit::api
