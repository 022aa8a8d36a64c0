#include "cli/show/scenario_report.hpp"

#include <numeric>

#include "api/scenario/scenario.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

std::vector<RankReport> reports_of(const ScenarioNode& node, int first_rank) {
  std::vector<RankReport> reports;
  reports.reserve(node.ranks.size());
  for (const ScenarioRank& rank : node.ranks) {
    reports.push_back({.state = {.rank = first_rank++,
                                 .process = rank.process,
                                 .devices = rank.devices,
                                 .threads = rank.threads,
                                 .memory_nodes = rank.memory_nodes.value_or(std::vector<int>{}),
                                 .nics = rank.nics},
                       .memory_policy = rank.memory_nodes ? "bind" : "",
                       .nic_source = "the scenario"});
  }
  return reports;
}

}  // namespace

JobReport report_scenario(const ShowOptions& options) {
  const std::vector<ScenarioNode> scenario = read_scenario(options.scenario);
  const bool several_nodes = scenario.size() > 1 || scenario.front().hosts.size() > 1;
  const LayoutOptions how{{several_nodes}, options.verbose, "the scenario"};

  JobReport job{.relaunch = {.launcher = LauncherKind::open_mpi, .program = {"PROGRAM"}}};
  int next_rank = 0;
  for (const ScenarioNode& node : scenario) {
    const int layout = job.intern(lay_out_node(node.topology, reports_of(node, next_rank), how));
    for (const std::string& host : node.hosts) {
      ShownNode& shown = job.nodes.emplace_back(ShownNode{host, {}, layout});
      shown.ranks.resize(node.ranks.size());
      std::iota(shown.ranks.begin(), shown.ranks.end(), next_rank);
      next_rank += static_cast<int>(node.ranks.size());
      if (options.format == "svg" && layout < most_pictures && !job.pictures.contains(layout)) {
        job.pictures[layout] = draw_node(node.topology, job.layouts[layout], shown);
      }
    }
  }
  return job;
}

}  // namespace rankfit::cli
