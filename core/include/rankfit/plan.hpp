#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/placement.hpp>
#include <string>
#include <vector>

// These functions only read their arguments, so any number of threads may call them at once.

namespace rankfit {

struct Host {
  std::string name;
  Topology topology;             ///< copies of one Topology are planned once for all their hosts
  std::optional<int> slots;      ///< the ranks that it takes, unless the plan may oversubscribe
  std::optional<int> max_slots;  ///< the ranks that it takes even then
};

/// Chooses CPUs, GPUs and NICs for the ranks of one node. By default there is a rank for each GPU,
/// else for each NUMA node. What cannot be done is an Error of kind input that says what can.
RANKFIT_API Plan plan(const Topology& topology, std::optional<int> ranks = std::nullopt,
                      const PlanOptions& options = {});

/// The same for a job of `ranks` ranks in all.
RANKFIT_API Plan plan(const std::vector<Host>& hosts, std::optional<int> ranks = std::nullopt,
                      const PlanOptions& options = {});

/// One of several programs in a job. Where it names no number of cores, GPUs or NICs for each of
/// its ranks, it has that of the job's options.
struct Program {
  int ranks = 0;
  std::string map_by;  ///< a ppr pattern, in which a rank gets one core by default; or empty
  std::optional<int> cores_per_rank;
  std::optional<int> gpus_per_rank;
  std::optional<int> nics_per_rank;
};

/// Plans a job of several programs, whose ranks count on from one program to the next. Without
/// patterns, the hosts are divided by what the ranks ask for, and each node is planned as `place`
/// would. With a pattern for every program, each is mapped onto the cores that those before it
/// left.
RANKFIT_API Plan plan_programs(const std::vector<Host>& hosts, const std::vector<Program>& programs,
                               const PlanOptions& options = {});

}  // namespace rankfit

#endif
