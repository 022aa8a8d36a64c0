#include "core/audit/node_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/audit/remedy.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {
namespace {

ShownRank show_rank(const Topology& topology, const RankReport& report, const Placement& judged) {
  const RankState& state = report.state;
  ShownRank shown{.placement = judged,
                  .memory_policy = report.memory_policy,
                  .policy_nodes = state.memory_nodes,
                  .nics_in_use = names_a_nic(topology, state),
                  .threads = state.threads,
                  .process = report.process};
  shown.placement.rank = 0;
  shown.placement.host.clear();
  for (PlacedGpu& gpu : shown.placement.gpus) gpu.uuid.clear();
  std::ranges::sort(shown.placement.gpus, {}, &PlacedGpu::ordinal);
  for (const VisibleGpu& gpu : state.devices.gpus) {
    const PciLocation* const location = topology.locate(gpu.id);
    shown.visible.push_back(
        {gpu.id, gpu.name, location != nullptr ? location->numa : std::nullopt});
  }
  return shown;
}

std::string describe_nic_source(const Topology& topology, const RankReport& rank) {
  if (names_a_nic(topology, rank.state)) return "NICs: named by " + rank.nic_source;
  if (topology.nics().empty()) return "NICs: the machine shows none";
  if (rank.state.nics.empty()) return "NICs: no transport names one, so the nearest is shown";
  return fmt::format("NICs: {} names {}, which the machine lacks, so the nearest is shown",
                     rank.nic_source, in_quotes(rank.state.nics.front()));
}

/// How the rank's files and its driver disagree, or "".
std::string disagreement_on_gpus(const RankReport& rank) {
  if (!rank.gpus_by_files) return {};
  const std::vector<GpuId>& by_files = *rank.gpus_by_files;
  const std::vector<VisibleGpu>& by_driver = rank.state.devices.gpus;
  const auto [filed, driven] = std::ranges::mismatch(by_files, by_driver, {}, &GpuId::pci,
                                                     [](const auto& gpu) { return gpu.id.pci; });
  if (filed == by_files.end() && driven == by_driver.end()) return {};
  return fmt::format(
      "ordinal {} is {} to the driver, and {} by the files that 'rankfit run' goes by; please "
      "report this to rankfit's authors",
      filed - by_files.begin(), driven == by_driver.end() ? "no GPU" : to_string(driven->id),
      filed == by_files.end() ? "no GPU" : to_string(*filed));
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
    if (rank.gpus_by_files && disagreement_on_gpus(rank).empty())
      answers.insert("GPUs: the files agree with the driver on every ordinal");
    answers.insert(describe_nic_source(topology, rank));
  }
  lines.insert(lines.end(), answers.begin(), answers.end());
  return lines;
}

}  // namespace

NodeLayout lay_out_node(const Topology& topology, const std::vector<RankReport>& ranks,
                        const AuditRequest& request) {
  CpuSet allowed;
  std::set<GpuKey> seen;
  for (const RankReport& rank : ranks) {
    allowed |= rank.state.process.allowed & topology.cpus();
    for (const VisibleGpu& gpu : rank.state.devices.gpus) seen.insert(key_of(gpu));
  }
  auto [result, reference] = audit_reports(topology, ranks, request);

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
      const auto report = std::ranges::lower_bound(
          ranks, rank, {}, [](const RankReport& one) { return one.state.rank; });
      rank = static_cast<int>(report - ranks.begin());
    }
  }
  for (int local = 0; const RankReport& rank : ranks) {
    if (std::string words = disagreement_on_gpus(rank); !words.empty())
      layout.findings.push_back(finding_for("gpus-disagree", {local}, std::move(words)));
    ++local;
  }
  try_remedies(layout, ranks, reference);
  if (request.given->verbose)
    layout.sources = describe_sources(topology, ranks, request.machine_source);
  return layout;
}

}  // namespace rankfit
