#include "api/show/node_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <rankfit/error.hpp>
#include <set>
#include <utility>

#include "api/site/audit.hpp"
#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {
namespace {

ShownRank show_rank(const Topology& topology, const RankReport& report, const Placement& judged) {
  const RankState& state = report.state;
  ShownRank shown{.cpus = judged.cpus,
                  .numa = judged.numa,
                  .memory_policy = report.memory_policy,
                  .memory_nodes = state.memory_nodes,
                  .nics = judged.nics,
                  .nics_in_use = names_a_nic(topology, state),
                  .threads = state.threads,
                  .memory_beside = judged.memory_nodes};
  for (const VisibleGpu& gpu : state.devices.gpus) {
    ShownGpu& entry = shown.gpus.emplace_back(ShownGpu{gpu.id, gpu.name});
    if (const PciLocation* location = topology.locate(gpu.id)) {
      entry.numa = location->numa;
      entry.distance = topology.distance(judged.cpus, *location);
    }
  }
  for (const PlacedGpu& gpu : judged.gpus) shown.gpus[gpu.ordinal].driven = true;
  return shown;
}

std::string describe_nic_source(const Topology& topology, const RankReport& rank) {
  if (names_a_nic(topology, rank.state)) return "NICs: named by " + rank.nic_source;
  if (topology.nics().empty()) return "NICs: the machine shows none";
  if (rank.state.nics.empty()) return "NICs: no transport names one, so the nearest is shown";
  return fmt::format("NICs: {} names {}, which the machine lacks, so the nearest is shown",
                     rank.nic_source, in_quotes(rank.state.nics.front()));
}

std::vector<std::string> describe_sources(const Topology& topology,
                                          const std::vector<RankReport>& ranks,
                                          std::string_view machine_source) {
  std::vector<std::string> lines{fmt::format(
      "machine: {}, with {}, {} and {}", machine_source, counted(topology.cpus().size(), "CPU"),
      counted(topology.facts().gpus.size(), "GPU"), counted(topology.nics().size(), "NIC"))};
  for (const std::string& note : topology.facts().notes) lines.push_back("machine: " + note);
  std::set<std::string> answers;
  for (const RankReport& rank : ranks) {
    if (!rank.state.devices.detail.empty()) answers.insert("GPUs: " + rank.state.devices.detail);
    answers.insert(describe_nic_source(topology, rank));
  }
  lines.insert(lines.end(), answers.begin(), answers.end());
  return lines;
}

/// The options in a rank's environment may be those of an outer run, which placed a launcher and
/// not these ranks. If the ranks cannot have asked for them, only the audit's own count.
Audit audit_as_asked(const Topology& topology, std::vector<RankState>& states,
                     const AuditOptions& options, bool may_be_stale) {
  try {
    return audit(topology, states, options);
  } catch (const Error&) {
    if (!may_be_stale) throw;
    for (RankState& state : states) state.options.reset();
    return audit(topology, states, options);
  }
}

/// The options of ranks that `rankfit run` placed already include the defaults that took effect.
Audit audit_reports(const Topology& topology, std::vector<RankState>& states,
                    const std::vector<RankReport>& ranks, const LayoutOptions& options) {
  if (!options.defaults || std::ranges::any_of(ranks, &RankReport::placed_by_run))
    return audit_as_asked(topology, states, options.audit, options.options_are_inherited);
  return audit_with_defaults(
      topology, states, options.audit,
      options.defaults({states.front().process.host, [&] { return topology; }}));
}

}  // namespace

Topology topology_to_audit(const TopologySource& machine, const std::vector<RankReport>& ranks) {
  const bool takes_several_gpus = std::ranges::any_of(ranks, [](const RankReport& rank) {
    return rank.state.options && rank.state.options->gpus_per_rank > 1;
  });
  return takes_several_gpus ? machine.topology_with_links() : machine.topology();
}

NodeLayout lay_out_node(const Topology& topology, const std::vector<RankReport>& ranks,
                        const LayoutOptions& options) {
  std::vector<RankState> states;
  CpuSet allowed;
  std::set<GpuKey> seen;
  for (const RankReport& rank : ranks) {
    states.push_back(rank.state);
    allowed |= rank.state.process.allowed & topology.cpus();
    for (const VisibleGpu& gpu : rank.state.devices.gpus) seen.insert(key_of(gpu));
  }
  Audit result = audit_reports(topology, states, ranks, options);

  NodeLayout layout{.findings = std::move(result.plan.findings),
                    .now = result.now,
                    .best = result.best,
                    .assumed_modulo = result.assumed_modulo,
                    .cores = static_cast<int>(topology.cores_of(allowed).size()),
                    .cpus = allowed.size(),
                    .gpus = static_cast<int>(seen.size()),
                    .cpu_policy = result.cpu_policy,
                    .reserved = result.options.front().reserve};
  std::map<CpuSet, CpuSet> core_lists;  // Unbound ranks would each list the whole node again.
  for (const Placement& judged : result.plan.ranks) {
    PlanOptions& asked = result.options[judged.local_rank];
    layout.oversubscribes = std::exchange(asked.oversubscribe, false);
    ShownRank& shown =
        layout.ranks.emplace_back(show_rank(topology, ranks[judged.local_rank], judged));
    shown.options = to_line(asked);
    const auto [cores, is_new] = core_lists.try_emplace(judged.cpus);
    if (is_new && topology.knows_cores()) {
      for (const int core : topology.cores_of(judged.cpus)) cores->second.insert(core);
    }
    shown.cores = cores->second;
  }
  for (Finding& finding : layout.findings) {
    for (int& rank : finding.ranks) {
      const auto state = std::ranges::lower_bound(states, rank, {}, &RankState::rank);
      rank = static_cast<int>(state - states.begin());
    }
  }
  if (options.with_sources) {
    layout.sources = describe_sources(topology, ranks, options.machine_source);
  }
  return layout;
}

Placement to_placement(const ShownRank& shown, int rank, const std::string& host, int local_rank) {
  Placement placement{rank, host, local_rank, shown.cpus, shown.numa, {}, shown.nics};
  placement.memory_nodes = shown.memory_beside;
  for (int ordinal = 0; const ShownGpu& gpu : shown.gpus) {
    if (gpu.driven) placement.gpus.push_back({gpu.id, ordinal, gpu.distance, gpu.numa});
    ++ordinal;
  }
  return placement;
}

}  // namespace rankfit
