#include "api/scenario/scenario_report.hpp"

#include <numeric>

namespace rankfit {
namespace {

std::vector<RankReport> reports_of(const ScenarioNode& node, int first_rank,
                                   const PlanOptions& options) {
  std::vector<RankReport> reports;
  reports.reserve(node.ranks.size());
  for (const ScenarioRank& rank : node.ranks) {
    reports.push_back({.state = {.rank = first_rank++,
                                 .process = rank.process,
                                 .devices = rank.devices,
                                 .threads = rank.threads,
                                 .memory_nodes = rank.memory_nodes.value_or(std::vector<int>{}),
                                 .nics = rank.nics,
                                 .options = rank.own(options)},
                       .memory_policy = rank.memory_nodes ? "bind" : "",
                       .nic_source = "the scenario"});
  }
  return reports;
}

}  // namespace

JobReport report_scenario(std::span<const ScenarioNode> scenario, LayoutOptions options,
                          bool draw) {
  options.audit.several_nodes = scenario.size() > 1 || scenario.front().hosts.size() > 1;
  options.machine_source = "the scenario";

  JobReport job{.relaunch = {.launcher = LauncherKind::open_mpi, .program = {"PROGRAM"}}};
  int next_rank = 0;
  for (const ScenarioNode& node : scenario) {
    const int layout = job.intern(
        lay_out_node(node.topology, reports_of(node, next_rank, options.audit.plan), options));
    for (const std::string& host : node.hosts) {
      ShownNode& shown = job.nodes.emplace_back(ShownNode{host, {}, layout});
      shown.ranks.resize(node.ranks.size());
      std::iota(shown.ranks.begin(), shown.ranks.end(), next_rank);
      next_rank += static_cast<int>(node.ranks.size());
      if (draw && layout < most_pictures && !job.pictures.contains(layout)) {
        job.pictures[layout] = draw_node(node.topology, job.layouts[layout], shown);
      }
    }
  }
  return job;
}

}  // namespace rankfit
