#pragma once

// The one set of checks, for any placement: planned, picked or observed.

#include <map>
#include <rankfit/audit.hpp>

#include "core/audit/activity.hpp"
#include "core/audit/finding_table.hpp"
#include "core/node/decide.hpp"

namespace rankfit {

/// The ranks of one node as they are placed. It borrows its lists.
struct PlacedNode {
  const NodeRequest& request;
  std::span<const Placement> ranks;
  std::span<const Gpu> gpus;  ///< those that the ranks may use
  CpuSet pool;                ///< the CPUs that the ranks may use
  Stage stage = Stage::observed;
  /// Each rank's threads, memory policy and NICs in use, if the ranks were observed.
  std::span<const RankState> states;
  bool uses_network = false;  ///< NICs are checked only if the job is known to need them
  /// The running ranks are just where the plan for their requests puts them, and have its
  /// distances.
  bool is_as_planned = false;
  /// With strangers, so that its ranks are right to hold whole NUMA nodes.
  bool shares_cpus = false;
  const NodeActivity* activity = nullptr;  ///< for ranks that were watched from outside

  [[nodiscard]] const Topology& topology() const { return request.topology; }
  [[nodiscard]] int size() const { return static_cast<int>(ranks.size()); }

  /// The local ranks whose placements pass the test.
  template <class Test>
  [[nodiscard]] std::vector<int> ranks_where(Test test) const {
    std::vector<int> found;
    for (const Placement& rank : ranks) {
      if (test(rank)) found.push_back(rank.local_rank);
    }
    return found;
  }
  [[nodiscard]] std::vector<int> all_ranks() const {
    return ranks_where([](const Placement&) { return true; });
  }
};

/// What one check found wrong with some ranks. Its message names no rank or host, so that the
/// faults of many nodes merge.
struct Fault {
  Code code;
  std::vector<int> ranks;  ///< local, ascending
  std::string message;
  bool is_excused = false;  ///< it is right for these ranks, or no placement could fix it
  bool is_slight = false;   ///< only an audit may make it a warning
  bool is_of_node = false;  ///< it counts although it names no rank
  bool must_warn = false;   ///< the caller has asked for that
};

/// How bad a placement is in one respect. Less is better.
using Extent = std::pair<std::int64_t, std::int64_t>;

class Faults {
 public:
  /// Does nothing if the fault names no rank and is not of the node.
  void add(Fault fault);
  /// For a code whose extent is not the number of ranks that are at fault without excuse.
  void set_extent(Code code, Extent extent) { extents_[code] = extent; }

  [[nodiscard]] std::span<const Fault> all() const { return faults_; }
  [[nodiscard]] bool has(Code code) const;
  [[nodiscard]] Extent extent(Code code) const;

 private:
  std::vector<Fault> faults_;
  std::map<Code, Extent> extents_;
};

Faults check(const PlacedNode& node);

/// The severity of a fault in rankfit's own decision.
Severity severity_in_decision(const Fault& fault, Stage stage);

/// The severity of a fault of running ranks, where `best` are the faults of the decision for them.
Severity severity_in_audit(const Fault& fault, const Faults& now, const Faults& best);

// The parts of check().

void check_gpus(const PlacedNode& node, Faults& faults);
void check_cpus(const PlacedNode& node, Faults& faults);
void check_memory(const PlacedNode& node, Faults& faults);
void check_nics(const PlacedNode& node, Faults& faults);
void check_use(const PlacedNode& node, Faults& faults);
void check_machine(const PlacedNode& node, Faults& faults);
void check_activity(const PlacedNode& node, Faults& faults);

/// Whether the rank has a local GPU, and none that is known to be farther.
bool is_local_to_gpus(const Placement& rank);

/// Partitions may share an id (MIG) or a UUID (CPX), but not both.
using GpuKey = std::pair<GpuId, std::string>;

template <class AnyGpu>
GpuKey key_of(const AnyGpu& gpu) {
  return {gpu.id, gpu.uuid};
}

/// How many ranks each of the GPUs has that any has.
std::map<GpuKey, int> gpu_loads(std::span<const Placement> ranks);

/// The local ranks that touch a core which another of `ranks` touches too. `skip` are left out.
std::vector<int> sharing_cores(const Topology& topology, std::span<const Placement> ranks,
                               std::span<const int> skip = {});

/// Whether the rank is known to use one of the machine's NICs.
bool names_a_nic(const Topology& topology, const RankState& rank);

}  // namespace rankfit
