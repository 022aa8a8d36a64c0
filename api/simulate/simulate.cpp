#include "api/simulate/simulate.hpp"

#include <memory>
#include <rankfit/testing/sources.hpp>
#include <utility>

#include "api/process.hpp"
#include "base/posix/process_environment.hpp"
#include "core/audit/finding_set.hpp"
#include "core/place_job.hpp"

namespace rankfit::api {

Plan simulate(std::span<const ScenarioNode> nodes, const Settings& given,
              testing::ClusterOptions cluster) {
  struct Role {
    const ScenarioNode* node;
    const std::string* host;
    const RankReport* rank;
  };
  std::vector<Role> roles;
  std::vector<int> ranks_of_node;
  for (const ScenarioNode& node : nodes) {
    for (const std::string& host : node.hosts) {
      ranks_of_node.push_back(static_cast<int>(node.ranks.size()));
      for (const RankReport& rank : node.ranks) roles.push_back({&node, &host, &rank});
    }
  }

  const DefaultSources defaults = read_defaults(process_environment());
  cluster.seed = given->seed.value_or(0);
  cluster.share_stacks = true;
  Plan job;
  job.ranks.resize(roles.size());
  testing::Cluster(ranks_of_node, std::move(cluster)).run([&](Communicator& ranks) {
    const Role& role = roles[ranks.rank()];
    ProcessFacts process = role.rank->state.process;
    process.host = *role.host;
    const testing::FakeTopologySource machine(role.node->topology, std::move(process));
    RankSources sources(machine, role.rank->state.devices);
    // Most ranks ask for nothing of their own, and a million copies would take a gigabyte.
    std::unique_ptr<Settings> own;
    if (!role.rank->asked.empty()) (own = std::make_unique<Settings>(given))->set(role.rank->asked);
    job.ranks[ranks.rank()] =
        place_job(ranks, sources, own ? *own : given, [&] { return DefaultSources(defaults); });
  });

  FindingSet findings;
  for (const Placement& rank : job.ranks) {
    for (const Finding& finding : rank.findings) findings.ranks_of(finding).push_back(rank.rank);
  }
  job.findings = std::move(findings).sorted();
  return job;
}

}  // namespace rankfit::api
