#pragma once

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/placement.hpp>
#include <string>
#include <vector>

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

/// One of several programs in a job.
struct Program {
  int ranks = 0;
  std::string map_by;  ///< a ppr pattern; without PE=n, each rank gets one core
};

/// Maps each program in turn onto the cores that those before it left. Ranks count on from one
/// program to the next.
RANKFIT_API Plan plan_programs(const std::vector<Host>& hosts, const std::vector<Program>& programs,
                               const PlanOptions& options = {});

}  // namespace rankfit
