#include "core/audit/scenario.hpp"

#include <numeric>

namespace rankfit {

JobReport report_scenario(std::span<const ScenarioNode> scenario, AuditRequest request,
                          const DrawNode& draw) {
  request.several_nodes = scenario.size() > 1 || scenario.front().hosts.size() > 1;
  request.machine_source = "the scenario";

  JobReport job{.relaunch = {.launcher = LauncherKind::open_mpi, .program = {"PROGRAM"}}};
  const std::vector<OptionSetting> of_job = placement_given(request.given);
  int next_rank = 0;
  std::vector<ExaminedNode> machines;
  for (const ScenarioNode& node : scenario) {
    if (scenario.size() > 1) {
      const ExaminedNode machine = examined({}, node.topology);
      for (const std::string& host : node.hosts) machines.push_back({host, machine.traits});
    }
    std::vector<RankReport> reports = node.ranks;
    for (int number = next_rank; RankReport & report : reports) {
      report.state.rank = number++;
      report.state.process.host = node.hosts.front();
      report.asked.insert(report.asked.begin(), of_job.begin(), of_job.end());
    }
    const int layout = job.intern(lay_out_node(node.topology, reports, request));
    for (const std::string& host : node.hosts) {
      ShownNode& shown = job.nodes.emplace_back(ShownNode{host, {}, layout});
      shown.ranks.resize(node.ranks.size());
      std::iota(shown.ranks.begin(), shown.ranks.end(), next_rank);
      next_rank += static_cast<int>(node.ranks.size());
      if (draw && layout < most_pictures && !job.pictures.contains(layout)) {
        job.pictures[layout] = draw(node.topology, job.layouts[layout], shown);
      }
    }
  }
  job.comparison = compare_nodes(machines);
  return job;
}

}  // namespace rankfit
