#pragma once

// Every finding that rankfit can give. A test holds docs/findings.md to this table.

#include <array>
#include <rankfit/placement.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/enum_set.hpp"

namespace rankfit {

/// When a finding arises.
enum class Stage {
  planned,   ///< rankfit chose the CPUs
  picked,    ///< the launcher did, and rankfit chose the GPUs and NICs
  observed,  ///< whoever it was, the ranks are running on them
  applied,   ///< a placement is being put to use
  examined,  ///< the fault is a node's or a neighbour's, and no launch line fixes it
};

/// A change that may fix a finding. It is offered only once it has been tried.
enum class Advice {
  rank_for_each_gpu,
  rank_for_each_core,
  gpus_per_rank,   ///< the node's GPUs divided by its ranks
  cores_per_rank,  ///< the same for its cores
  cpu_policy,      ///< divide the ranks' CPUs, or else widen them
  equal_cores,
  no_pattern,  ///< leave out map-by and bind-to
  // These go into the launch line that an audit suggests.
  local_memory,
  set_ucx,
  set_ofi,
  spread_threads,
  thread_count,
};

struct FindingKind {
  std::string_view code;
  /// Elsewhere it is a note. For running ranks it is a warning only if it was avoidable.
  EnumSet<Stage> warns_in;
  EnumSet<Advice> in_plan;
  EnumSet<Advice> in_pick;
  EnumSet<Advice> in_audit;
  bool is_alike_on_all_nodes = false;  ///< so only a job's first node prints it
};

// A decision is the best for what was asked, so it warns only where the request itself costs speed.
// What a plan trades for one priority or another is a note.
inline constexpr auto finding_table = [] {
  using enum Stage;
  using enum Advice;
  const EnumSet<Advice> for_crowding{rank_for_each_core, cores_per_rank, cpu_policy, no_pattern};
  const EnumSet<Advice> for_idle_gpus{rank_for_each_gpu, gpus_per_rank, no_pattern};
  return std::to_array<FindingKind>({
      // From the checks of a placement.
      {"gpu-remote", {picked, observed}, {cpu_policy, equal_cores, no_pattern}, {cpu_policy}},
      {"gpu-uneven", {observed}},
      {"gpu-shared"},
      {"gpus-unlinked", {planned, picked}},
      {"gpu-isolated", {planned, picked, observed}},
      {"gpu-none"},
      {"gpu-unknown"},
      {"shared-core", {planned, observed}, for_crowding},
      {"oversubscribed", {planned, observed}, for_crowding},
      {"unbound", {observed}},
      {"spans-numa", {observed}, {equal_cores, no_pattern}},
      {"uneven-cores", {observed}, {equal_cores, no_pattern}},
      {.code = "threads-stacked", .warns_in = {observed}, .in_audit = {spread_threads}},
      {.code = "memory-remote", .warns_in = {observed}, .in_audit = {local_memory}},
      {.code = "nic-remote", .warns_in = {observed}, .in_audit = {set_ucx, set_ofi}},
      {.code = "gpu-nic-remote", .warns_in = {observed}, .in_audit = {set_ucx, set_ofi}},
      {.code = "nic-uneven", .warns_in = {observed}, .in_audit = {set_ucx, set_ofi}},
      {.code = "nic-slow", .warns_in = {observed}, .in_audit = {set_ucx, set_ofi}},
      {.code = "threads-throttled", .warns_in = {observed}, .in_audit = {thread_count}},
      {"cpu-quota"},
      {"idle-cores", {}, {cores_per_rank, no_pattern}},
      {"idle-gpus", {}, for_idle_gpus, {gpus_per_rank}},
      {"partial-node", {planned, picked}},
      {"gpus-unlike", {planned, picked}},
      {"gpu-left-out"},
      {"accelerator-left-out"},
      {"cpus-isolated"},
      {"link-degraded"},
      {"topology-assumed"},
      {"cores-unused"},
      {"gpus-unused"},
      {"pages-remote"},
      // From applying one.
      {"cpus-trimmed", {applied}},
      {"memory-refused", {applied}},
      {"memory-trimmed", {applied}},
      {.code = "launcher-narrow", .warns_in = {applied}, .is_alike_on_all_nodes = true},
      {.code = "lone-rank", .warns_in = {applied}, .is_alike_on_all_nodes = true},
      {.code = "cores-given-up", .warns_in = {applied}, .is_alike_on_all_nodes = true},
      {"workers-stacked", {applied}},
      {"gpu-not-ranked", {applied}},
      {"gpu-unnamed", {applied}},
      {"nic-unset", {applied}},
      {.code = "omp-one-thread", .is_alike_on_all_nodes = true},
      {"omp-exceeds-share", {applied}},
      {"openmp-rebinds", {applied}},
      {"openmp-oversubscribes", {applied}},
      {"openmp-started", {applied}},
      // From the defaults, and from looking for a running job's ranks.
      {"default-dropped"},
      {"defaults-differ"},
      {"other-launch"},
      {"process-ended"},
      {"process-unreadable"},
      {"other-program"},
      // From comparing nodes, launches and measurements.
      {"node-differs", {examined}},
      {"node-alone"},
      {"driver-hangs", {examined}},
      {"launches-share-core", {examined}},
      {"launches-share-gpu", {examined}},
      {"gpus-disagree", {examined}},
      {"rank-slow", {examined}},
      {"not-measured"},
  });
}();

/// The row of a code that is in the table.
constexpr const FindingKind& finding_kind(std::string_view code) {
  std::size_t row = 0;
  while (finding_table.at(row).code != code) ++row;
  return finding_table.at(row);
}

/// A finding's code. One that the table lacks does not compile.
class Code {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for the literal
  consteval Code(const char* text) : row_(&finding_kind(text) - finding_table.data()) {}

  const FindingKind* operator->() const { return &finding_table.at(row_); }
  auto operator<=>(const Code&) const = default;

 private:
  std::size_t row_;
};

/// A finding that arises outside the checks of a placement.
inline Finding finding_for(Code code, std::vector<int> ranks, std::string message,
                           std::vector<OptionSetting> advice = {}) {
  const bool warns = code->warns_in.has(Stage::applied) || code->warns_in.has(Stage::examined);
  return {std::string(code->code), warns ? Severity::warning : Severity::note, std::move(ranks),
          std::move(message), std::move(advice)};
}

}  // namespace rankfit
