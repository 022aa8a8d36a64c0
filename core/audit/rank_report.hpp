#pragma once

#include <optional>
#include <rankfit/audit.hpp>
#include <string>
#include <vector>

#include "core/audit/activity.hpp"
#include "core/audit/audit.hpp"
#include "core/options/defaults.hpp"

namespace rankfit {

/// What a rank tells the first rank of its node, or what a scenario or /proc tells of it.
struct RankReport {
  RankState state;                   ///< without its options, which the rest decides
  std::string memory_policy;         ///< empty for the kernel's default
  std::string nic_source;            ///< what named the NICs in use
  std::vector<OptionSetting> asked;  ///< the caller's placement options for it
  /// RANKFIT_PLACEMENT, whose options include the defaults that took effect.
  std::optional<std::string> placed_with;
  std::optional<RunningProcess> process;
  /// What `run` would have taken the ordinals to be, if it would not have asked the driver too.
  std::optional<std::vector<GpuId>> gpus_by_files;
};

/// The placement options that the caller gave, those with their built-in values too.
std::vector<OptionSetting> placement_given(const Settings& settings);

/// Adds what a rank's environment tells: its NICs, and what `rankfit run` gave it and was asked.
void read_environment(RankReport& report, const Environment& environment,
                      std::string_view written_by_mpi_init = {});

/// Records that the rank uses the GPUs with these ordinals.
void use_gpus(RankReport& report, const std::vector<int>& ordinals);

struct AuditRequest {
  Settings given{Use::show};
  /// They stand in for what `rankfit run` would have used, so the site's reserved cores are neither
  /// reported as idle nor suggested.
  DefaultSources defaults;
  bool several_nodes = false;
  LauncherKind launcher = LauncherKind::none;
  std::vector<int> scheduler_gpus;                ///< as in NodeActivity
  std::vector<const RunningProcess*> neighbours;  ///< likewise
  std::string machine_source;                     ///< where the topology came from
};

/// The machine, with its links if they can matter to these ranks.
Topology topology_to_audit(const TopologySource& source, const std::vector<RankReport>& ranks,
                           const AuditRequest& request);

/// Audits the ranks of one node, given in ascending order, by what each asked for.
NodeAudit audit_reports(const Topology& topology, const std::vector<RankReport>& ranks,
                        const AuditRequest& request);

}  // namespace rankfit
