#pragma once

#include <algorithm>
#include <string>

#include "core/audit/standing.hpp"
#include "core/findings.hpp"

namespace rankfit {

/// Positions in a list of placements, ascending.
using LocalRanks = std::vector<int>;

template <class Test>
LocalRanks ranks_where(const std::vector<Placement>& ranks, Test test) {
  LocalRanks found;
  for (int index = 0; index < std::ssize(ranks); ++index) {
    if (test(ranks[index])) found.push_back(index);
  }
  return found;
}

/// Collects a node's findings. Messages name no rank or host, so that those of many nodes merge.
class Verdicts {
 public:
  /// Does nothing if `ranks` is empty. The finding is a warning if it was `avoidable`.
  void add(std::string_view code, const LocalRanks& ranks, bool avoidable,
           const std::string& message);
  /// Warnings first, with the ranks' numbers in the job.
  [[nodiscard]] std::vector<Finding> finish(std::span<const RankState> ranks) &&;

 private:
  FindingSet findings_;
};

void check_cpus(const Standing& standing, Verdicts& verdicts);
void check_memory(const Standing& standing, Verdicts& verdicts);
void check_gpus(const Standing& standing, Verdicts& verdicts);
void check_nics(const Standing& standing, Verdicts& verdicts);
void check_links(const Standing& standing, bool with_nics, Verdicts& verdicts);

bool is_local_to_gpus(const Placement& rank);

}  // namespace rankfit
