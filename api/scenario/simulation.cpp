#include "api/scenario/simulation.hpp"

#include <rankfit/place.hpp>
#include <rankfit/testing/sources.hpp>

#include "core/audit/finding_set.hpp"

namespace rankfit {

Plan simulate(std::span<const ScenarioNode> nodes, const PlaceOptions& options,
              testing::ClusterOptions cluster) {
  struct Role {
    const ScenarioNode* node;
    const std::string* host;
    const ScenarioRank* rank;
  };
  std::vector<Role> roles;
  std::vector<int> ranks_of_node;
  for (const ScenarioNode& node : nodes) {
    for (const std::string& host : node.hosts) {
      ranks_of_node.push_back(static_cast<int>(node.ranks.size()));
      for (const ScenarioRank& rank : node.ranks) roles.push_back({&node, &host, &rank});
    }
  }

  cluster.share_stacks = true;
  Plan job;
  job.ranks.resize(roles.size());
  testing::Cluster(ranks_of_node, std::move(cluster)).run([&](Communicator& ranks) {
    const Role& role = roles[ranks.rank()];
    ProcessFacts process = role.rank->process;
    process.host = *role.host;
    PlaceOptions own = options;
    own.plan = role.rank->own(options.plan);
    job.ranks[ranks.rank()] =
        place(ranks, testing::FakeTopologySource(role.node->topology, std::move(process)),
              testing::FakeDeviceSource(role.rank->devices), own);
  });

  FindingSet findings;
  for (const Placement& rank : job.ranks) {
    for (const Finding& finding : rank.findings) findings.ranks_of(finding).push_back(rank.rank);
  }
  job.findings = std::move(findings).sorted();
  return job;
}

}  // namespace rankfit
