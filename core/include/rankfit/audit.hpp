#pragma once

#include <optional>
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
  std::vector<CpuSet> threads;      ///< each compute thread's own mask
  std::vector<int> memory_nodes;    ///< the NUMA nodes that its memory policy names
  std::vector<int> allowed_memory;  ///< the NUMA nodes that its cpuset permits
  std::vector<std::string> nics;    ///< those in use, by name, alias or PCI address
};

struct AuditOptions {
  bool several_nodes = true;  ///< a job on one node uses no NIC, so it gets no NIC findings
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
  Score
      best;  ///< reachable with the CPUs that the ranks' cpusets permit and the GPUs that they see
  bool assumed_modulo = false;  ///< ranks see several GPUs, and "local rank modulo GPUs" was judged
};

/// Judges the ranks of one node, given in local rank order. docs/findings.md lists what it finds.
RANKFIT_API Audit audit(const Topology& topology, std::span<const RankState> ranks,
                        const AuditOptions& options = {});

}  // namespace rankfit
