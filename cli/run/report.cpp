#include "cli/run/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/table.hpp"
#include "cli/output/terminal.hpp"
#include "core/options/spelling.hpp"
#include "formats/documents/plan_document.hpp"

namespace rankfit::cli {
namespace {

/// A line for each setting, with where it came from.
std::string render_sources(const RunDecision& decision) {
  std::string lines;
  for (const auto& [name, value, origin, source] : decision.settings.list()) {
    const bool is_given = origin == Origin::caller;
    if (is_given && (name == "report" || name == "dry-run")) continue;
    lines += wrap(fmt::format("From {}: {}", is_given ? "the command line" : source,
                              spell(OptionStyle::flags, name, value)));
  }
  return lines;
}

std::string render_decision(const RunDecision& decision) {
  Plan plan = decision.plan;
  plan.findings.insert(plan.findings.end(), decision.advice.begin(), decision.advice.end());
  if (decision.settings->format != "table")
    return render_plan_document(plan, decision.settings->format);
  if (decision.settings->dry_run)
    return render_plan_table(plan) +
           (decision.settings.list().size() == decision.settings.given().size()
                ? ""
                : render_sources(decision));
  const std::string findings = render_findings(std::exchange(plan.findings, {}), false);
  const std::string slot =
      decision.settings->farm_slots ? fmt::format("This task has slot {}.\n", decision.own) : "";
  return render_plan_table(plan) + slot + render_sources(decision) + findings;
}

}  // namespace

std::string finding_lines(const RunDecision& decision, const std::vector<Finding>& findings) {
  std::string lines;
  for (const Finding& finding : findings) {
    std::string where;
    if (!finding.ranks.empty()) {
      // A task of a farm tells only of its own slot.
      if (decision.settings->farm_slots && !std::ranges::binary_search(finding.ranks, decision.own))
        continue;
      where = decision.settings->farm_slots ? fmt::format(", slot {}", decision.own)
                                            : ", local rank " + number_ranges(finding.ranks);
    }
    lines +=
        message_line(fmt::format("{} {} on {}{}: {}", to_string(finding.severity), finding.code,
                                 decision.plan.ranks.front().host, where, finding.message));
  }
  return lines;
}

std::string render_run_report(const RunDecision& decision) {
  if (decision.settings->dry_run || decision.settings->report) return render_decision(decision);
  if (decision.settings->quiet) return {};
  std::vector<Finding> findings = decision.plan.findings;
  std::erase_if(findings, [](const Finding& one) { return one.severity != Severity::warning; });
  findings.insert(findings.end(), decision.advice.begin(), decision.advice.end());
  return finding_lines(decision, findings);
}

}  // namespace rankfit::cli
