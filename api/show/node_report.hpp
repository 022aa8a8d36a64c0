#pragma once

#include <map>
#include <optional>
#include <rankfit/audit.hpp>
#include <string>
#include <vector>

#include "api/site/site_file.hpp"

namespace rankfit {

/// What a rank tells the first rank of its node.
struct RankReport {
  RankState state;
  std::string memory_policy;   ///< empty for the kernel's default
  std::string nic_source;      ///< what named the NICs in use
  bool placed_by_run = false;  ///< its options then include the defaults that took effect
};

struct ShownGpu {
  GpuId id;
  std::string name;
  std::optional<int> numa;
  Distance distance = Distance::unknown;
  bool driven = false;

  bool operator==(const ShownGpu&) const = default;
};

struct ShownThread {
  int id = 0;
  std::string name;
  CpuSet cpus;
  int last_cpu = 0;
  bool busy = false;

  bool operator==(const ShownThread&) const = default;
};

/// What is known only of a rank that is read from outside.
struct ShownProcess {
  int pid = 0;
  std::string program;
  std::vector<ShownThread> threads;       ///< its own, the main one first, then its descendants'
  std::map<int, long long> memory_bytes;  ///< by NUMA node
  std::vector<GpuId> open_gpus;           ///< ascending

  bool operator==(const ShownProcess&) const = default;
};

struct ShownRank {
  CpuSet cpus;
  CpuSet cores;  ///< their logical indexes, held as ranges
  std::vector<int> numa;
  std::string memory_policy;
  std::vector<int> memory_nodes;
  std::vector<ShownGpu> gpus;  ///< all that it sees, by ordinal
  std::vector<PlacedNic> nics;
  bool nics_in_use = false;  ///< else they are the nearest
  std::vector<CpuSet> threads;
  std::string options;             ///< those that the audit judged it by, as to_line() writes them
  std::vector<int> memory_beside;  ///< Placement::memory_nodes
  std::optional<ShownProcess> process;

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

  bool operator==(const NodeLayout&) const = default;
};

struct LayoutOptions {
  AuditOptions audit;
  bool with_sources = false;
  std::string machine_source;          ///< where the topology came from
  bool options_are_inherited = false;  ///< the ranks' own options came from their environments
  /// The placement defaults for a node. They stand in for what `rankfit run` would have used.
  std::function<Defaults(const SiteNode&)> defaults;
};

/// The machine, with its links if they can matter to these ranks.
Topology topology_to_audit(const TopologySource& machine, const std::vector<RankReport>& ranks);

/// Audits the ranks of one node, given in ascending order.
NodeLayout lay_out_node(const Topology& topology, const std::vector<RankReport>& ranks,
                        const LayoutOptions& options);

/// The rank in the form that plans have: only the GPUs that it drives.
Placement to_placement(const ShownRank& shown, int rank, const std::string& host, int local_rank);

}  // namespace rankfit
