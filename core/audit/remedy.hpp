#pragma once

#include "core/audit/job_report.hpp"

namespace rankfit {

/// The options of `rankfit run` for some ranks, as shell text.
struct RunOptions {
  std::vector<int> ranks;  ///< ascending
  std::vector<std::string> flags;
};

/// How to start a job so that it gets the placement that the audit compared it with.
struct Remedy {
  std::vector<RunOptions> by_ranks;  ///< empty if no warning is the placement's fault
  /// The whole launch line, in pieces, where one `rankfit run` serves all ranks.
  std::vector<std::string> line;
  bool keeps_cpus = false;  ///< the machine's description lets no CPUs be planned

  [[nodiscard]] std::string one_line() const;
};

/// Fills `layout.harmless` and `layout.nic_variables`, by working out what `rankfit run` would do
/// for the `reference` placements with each piece of advice.
void try_remedies(NodeLayout& layout, const std::vector<RankReport>& ranks,
                  const std::vector<Placement>& reference);

Remedy remedy_for(const JobReport& job, std::span<const Finding> findings);

}  // namespace rankfit
