#pragma once

#include <map>
#include <optional>
#include <rankfit/audit.hpp>
#include <set>
#include <string>
#include <vector>

#include "core/audit/finding_table.hpp"
#include "core/audit/rank_report.hpp"

namespace rankfit {

struct ShownGpu {
  GpuId id;
  std::string name;
  std::optional<int> numa;

  bool operator==(const ShownGpu&) const = default;
};

struct ShownRank {
  Placement placement;  ///< with the GPUs that it drives, and without what names its node
  CpuSet cores;         ///< their logical indexes, held as ranges
  std::string memory_policy;
  std::vector<int> policy_nodes;
  std::vector<ShownGpu> visible;  ///< by ordinal
  bool nics_in_use = false;       ///< else they are the nearest
  std::vector<CpuSet> threads;
  std::string options;  ///< those that the audit judged it by, as to_line() writes them
  std::optional<RunningProcess> process;

  bool operator==(const ShownRank&) const = default;
};

/// All that is shown of a node but for its name and its ranks' numbers, so that nodes which are
/// alike compare equal.
struct NodeLayout {
  std::vector<ShownRank> ranks;
  std::vector<Finding> findings;  ///< naming local ranks
  Score now;
  Score best;
  bool assumed_modulo = false;
  int cores = 0;  ///< that the job may use
  int cpus = 0;
  int gpus = 0;                             ///< that its ranks see between them
  std::vector<std::string> sources;         ///< for --verbose
  CpuPolicy cpu_policy = CpuPolicy::widen;  ///< as in Audit
  bool oversubscribes = false;  ///< the ranks need that option; their own `options` leave it out
  CpuSet reserved;
  EnumSet<Advice> harmless;  ///< the advice for a launch line that was tried, and does no harm here
  /// Variables that name the ranks' NICs, and that `--set` would not replace.
  std::set<std::string> nic_variables;

  bool operator==(const NodeLayout&) const = default;
};

/// Audits the ranks of one node, given in ascending order.
NodeLayout lay_out_node(const Topology& topology, const std::vector<RankReport>& ranks,
                        const AuditRequest& request);

}  // namespace rankfit
