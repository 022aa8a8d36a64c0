#include "cli/compare/render.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output/folding.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/table.hpp"

namespace rankfit::cli {
namespace {

std::string verdict(const Comparison& comparison) {
  const std::size_t nodes = comparison.hosts.size();
  const std::size_t faulty = comparison.faulty_nodes().size();
  if (nodes == 1 && faulty == 0 && comparison.expected.empty())
    return "There is only one node to compare; --expect names a good one to compare it with.\n";
  return wrap(fmt::format("{} of {} {} short of {}.", faulty == 0 ? "None" : std::to_string(faulty),
                          counted(nodes, "node"), faulty > 1 ? "fall" : "falls",
                          comparison.expected.empty() ? "the majority" : comparison.expected));
}

}  // namespace

std::string render_comparison(const Comparison& comparison, bool colour) {
  std::vector<Finding> findings = comparison.findings;
  for (Finding& finding : findings) {
    finding.message.insert(0, host_list(comparison.hosts_of(finding.ranks)) + ": ");
    finding.ranks.clear();
  }
  std::string text = findings.empty() ? "" : render_findings(findings, colour) + '\n';
  for (const auto& [models, nodes] : comparison.kinds) {
    text += wrap(fmt::format("{}: {} with {}", host_list(comparison.hosts_of(nodes)),
                             counted(nodes.size(), "node"), models));
  }
  return text + verdict(comparison) + render_exclusion(comparison);
}

std::string render_exclusion(const Comparison& comparison) {
  const std::vector<std::string> hosts = comparison.hosts_of(comparison.faulty_nodes());
  if (hosts.empty()) return {};
  return fmt::format("\nTo keep a job off {}, give sbatch or srun this option:\n  --exclude={}\n",
                     hosts.size() == 1 ? "that node" : "those nodes",
                     printable(shell_word(whole_host_list(hosts))));
}

std::string health_line(const Comparison& comparison) {
  std::string faults;
  for (const Finding& finding : comparison.findings) {
    if (finding.severity == Severity::warning) add_item(faults, "; ", finding.message);
  }
  if (faults.empty()) faults = "has all that " + comparison.expected + " has";
  return printable(comparison.hosts.front() + ": " + faults) + '\n';
}

}  // namespace rankfit::cli
