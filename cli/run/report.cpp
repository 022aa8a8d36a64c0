#include "cli/run/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/documents/plan_document.hpp"
#include "base/text.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/table.hpp"
#include "cli/output/terminal.hpp"
#include "core/options/spelling.hpp"

namespace rankfit::cli {
namespace {

/// A line for each setting, with where it came from.
std::string render_sources(const RunRequest& request, const RunDecision& decision) {
  Defaults settings = decision.defaults;
  for (const OptionSetting& setting : request.given)
    settings.push_back({setting, "the command line"});
  std::string lines;
  for (const auto& [setting, source] : settings) {
    if (source == "the command line" && (setting.name == "report" || setting.name == "dry-run"))
      continue;
    lines += wrap(
        fmt::format("From {}: {}", source, spell(OptionStyle::flags, setting.name, setting.value)));
  }
  return lines;
}

std::string render_decision(const RunRequest& request, const RunDecision& decision) {
  Plan plan = decision.plan;
  plan.findings.insert(plan.findings.end(), decision.advice.begin(), decision.advice.end());
  if (!request.format.empty()) return render_plan_document(plan, request.format);
  if (request.dry_run)
    return render_plan_table(plan) +
           (decision.defaults.empty() ? "" : render_sources(request, decision));
  const std::string findings = render_findings(std::exchange(plan.findings, {}), false);
  const std::string slot =
      request.farm_slots ? fmt::format("This task has slot {}.\n", decision.own) : "";
  return render_plan_table(plan) + slot + render_sources(request, decision) + findings;
}

}  // namespace

std::string finding_lines(const RunRequest& request, const RunDecision& decision,
                          const std::vector<Finding>& findings) {
  std::string lines;
  for (const Finding& finding : findings) {
    std::string where;
    if (!finding.ranks.empty()) {
      // A task of a farm tells only of its own slot.
      if (request.farm_slots && !std::ranges::binary_search(finding.ranks, decision.own)) continue;
      where = request.farm_slots ? fmt::format(", slot {}", decision.own)
                                 : ", local rank " + number_ranges(finding.ranks);
    }
    lines +=
        message_line(fmt::format("{} {} on {}{}: {}", to_string(finding.severity), finding.code,
                                 decision.plan.ranks.front().host, where, finding.message));
  }
  return lines;
}

std::string render_run_report(const RunRequest& request, const RunDecision& decision) {
  if (request.dry_run || request.report) return render_decision(request, decision);
  if (request.quiet) return {};
  std::vector<Finding> findings = decision.plan.findings;
  std::erase_if(findings, [](const Finding& one) { return one.severity != Severity::warning; });
  findings.insert(findings.end(), decision.advice.begin(), decision.advice.end());
  return finding_lines(request, decision, findings);
}

}  // namespace rankfit::cli
