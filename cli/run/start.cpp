#include "cli/run/start.hpp"

#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "api/documents/plan_document.hpp"
#include "api/run/node_ranks.hpp"
#include "api/run/run.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/argument_vector.hpp"
#include "base/text.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/terminal.hpp"

namespace rankfit::cli {
namespace {

constexpr int cannot_execute = 126;
constexpr int not_found = 127;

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

std::string render_decision(const RunRequest& request, const RunDecision& decision) {
  Plan plan = decision.plan;
  plan.findings.insert(plan.findings.end(), decision.advice.begin(), decision.advice.end());
  if (!request.format.empty()) return render_plan_document(plan, request.format);
  if (request.dry_run) return render_plan_table(plan);
  const std::string findings = render_findings(std::exchange(plan.findings, {}), false);
  const std::string slot =
      request.farm_slots ? fmt::format("This task has slot {}.\n", decision.own) : "";
  return render_plan_table(plan) + slot + findings;
}

void report_decision(const RunRequest& request, const RunDecision& decision) {
  if (request.dry_run) {
    print(render_decision(request, decision));
  } else if (request.report) {
    diagnose(render_decision(request, decision));  // Standard output is the program's.
  } else if (!request.quiet) {
    std::vector<Finding> findings = decision.plan.findings;
    std::erase_if(findings, [](const Finding& one) { return one.severity != Severity::warning; });
    findings.insert(findings.end(), decision.advice.begin(), decision.advice.end());
    diagnose(finding_lines(request, decision, findings));
  }
}

void place_this_process(const RunRequest& request) {
  const RunDecision decision = decide_run(request);
  if (decision.reports) report_decision(request, decision);
  if (request.dry_run) return;
  const std::vector<Finding> shortfalls = apply_run(request, decision);
  if (!request.quiet) diagnose(finding_lines(request, decision, shortfalls));
}

int exec_program(const RunRequest& request, std::vector<std::string> program) {
  const std::vector<char*> arguments = argument_vector(program);
  ::execvp(arguments.front(), arguments.data());
  const int code = errno;
  tell_once(request, fmt::format("cannot run {}: {}", in_quotes(program.front()),
                                 std::generic_category().message(code)));
  return code == ENOENT ? not_found : cannot_execute;
}

}  // namespace

int start_program(const RunRequest& request, std::vector<std::string> program) {
  reserve_standard_descriptors();
  if (program.empty() && !request.dry_run) {
    refuse("name the program after --, as in: rankfit run -- ./app");
  }
  place_options(request);  // Bad usage is an error even with --best-effort.
  try {
    place_this_process(request);
  } catch (const Error& error) {
    const std::string cause = fmt::format("on {}: {}", host_name(), error.what());
    if (!request.best_effort || request.dry_run) throw Error(error.kind(), cause);
    tell_once(request,
              fmt::format("warning: starting {} unplaced {}", in_quotes(program.front()), cause));
  }
  return request.dry_run ? 0 : exec_program(request, std::move(program));
}

void tell_once(const RunRequest& request, std::string_view message) {
  reserve_standard_descriptors();
  const auto tell = [&] { diagnose(message_line(message)); };
  if (request.farm_slots) {
    tell();
  } else {
    report_once_per_node(request.overrides, message, tell);
  }
}

}  // namespace rankfit::cli
