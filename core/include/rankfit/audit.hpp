#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/placement.hpp>
#include <rankfit/sources.hpp>
#include <span>
#include <string>
#include <vector>

namespace rankfit {

/// What one running rank has. What is not known stays empty.
struct RankState {
  int rank = 0;
  ProcessFacts process;
  VisibleGpus devices;
  std::vector<CpuSet> threads;         ///< each compute thread's own mask
  std::vector<int> memory_nodes;       ///< the NUMA nodes that its memory policy names
  std::vector<int> allowed_memory;     ///< the NUMA nodes that its cpuset permits
  std::vector<std::string> nics;       ///< those in use, by name, alias or PCI address
  std::optional<PlanOptions> options;  ///< what it asked for, if not AuditOptions::plan
  std::vector<GpuId> gpus;  ///< those that it was given; if empty, what it sees has to tell
};

struct AuditOptions {
  bool several_nodes = true;  ///< a job on one node uses no NIC, so it gets no NIC findings
  PlanOptions plan;  ///< what the ranks asked for; a placement is not blamed for following it
  /// On a node that the job shares, a new launch would bind each rank to a part of the job's CPUs.
  bool launcher_binds = false;
};

/// How well the ranks of a node stand. The scores of nodes add up.
struct Score {
  int local_ranks = 0;      ///< ranks that are local to their GPU
  int exclusive_ranks = 0;  ///< ranks with cores that no other rank may use
  int busy_gpus = 0;

  bool operator==(const Score&) const = default;
};

struct Audit {
  /// The ranks as they stand, in the order given: each with the GPUs that it is taken to drive, and
  /// with its NICs in use, or else the nearest. A warning means that a better plan was reachable.
  Plan plan;
  Score now;
  Score best;  ///< reachable with the job's own CPUs and the GPUs that its ranks see
  bool assumed_modulo = false;  ///< ranks see several GPUs, and "local rank modulo GPUs" was judged
  /// The placement that the ranks were compared with is the decision for this policy and, for each
  /// rank, these options. Placing them so removes every warning.
  CpuPolicy cpu_policy = CpuPolicy::widen;
  std::vector<PlanOptions> options;
};

/// Judges the ranks of one node, given in local rank order. docs/findings.md lists what it finds.
/// It only reads its arguments, so any number of threads may call it at once.
RANKFIT_API Audit audit(const Topology& topology, std::span<const RankState> ranks,
                        const AuditOptions& options = {});

}  // namespace rankfit

#endif
