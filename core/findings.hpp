#pragma once

#include <map>
#include <rankfit/placement.hpp>
#include <span>

#include "core/node/binding.hpp"
#include "core/node/node_gpus.hpp"

namespace rankfit {

/// Joins the findings that say the same of different ranks or nodes.
class FindingSet {
 public:
  /// The list of ranks that `finding`'s words apply to, for the caller to add to.
  std::vector<int>& ranks_of(const Finding& finding);
  /// Warnings first, and otherwise in the order that they came.
  [[nodiscard]] std::vector<Finding> sorted() &&;

 private:
  std::vector<Finding> findings_;
  std::map<std::tuple<std::string, Severity, std::string>, std::size_t> index_;
};

/// The positions of the ranks that touch a core which another of `ranks` touches too.
std::vector<int> sharing_cores(const Topology& topology, const std::vector<Placement>& ranks);

/// What a pick could not make right, for ranks that kept their CPUs.
void explain_pick(const NodeGpus& node, std::span<const Seat> seats, Plan& plan);

/// What a plan of `pool` traded, and the option that would change it.
void explain_plan(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                  const PlanOptions& options, std::span<const Seat> seats, Plan& plan);

/// What running ranks could not see: a GPU, or the rest of the job's ranks on their node.
void explain_observations(std::span<const RankFacts> ranks, const PlanOptions& options, Plan& plan);

}  // namespace rankfit
