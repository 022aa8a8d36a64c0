#include "core/audit/explain.hpp"

#include "core/audit/advice.hpp"
#include "core/audit/finding_set.hpp"
#include "core/node/cpu_time.hpp"

namespace rankfit {

Stage DecidedNode::stage() const {
  return request.policy == CpuPolicy::keep ? Stage::picked : Stage::planned;
}

Faults DecidedNode::faults() const {
  if (decision.ranks.empty()) return {};
  PlacedNode node{request, decision.ranks, decision.gpus.gpus, decision.pool, stage()};
  if (node.stage == Stage::picked) {
    for (const RankFacts& rank : request.ranks.entries())
      node.pool |= permitted(request.topology.cpus(), rank);
  }
  node.shares_cpus = shares_cpus_with_strangers(request);
  return check(node);
}

std::vector<std::vector<Finding>> explain(std::span<const DecidedNode> nodes) {
  Adviser adviser(nodes);
  std::vector<std::vector<Finding>> of_node;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const DecidedNode& node = nodes[index];
    FindingSet findings;
    for (const Fault& fault : adviser.faults_of(index).all()) {
      Finding finding{std::string(fault.code->code),
                      severity_in_decision(fault, node.stage()),
                      {},
                      fault.message};
      adviser.advise(index, fault.code, finding);
      std::vector<int>& ranks = findings.ranks_of(finding);
      for (const int local : fault.ranks) ranks.push_back(node.request.ranks.number(local));
    }
    of_node.push_back(std::move(findings).sorted());
  }
  return of_node;
}

Plan explained_plan(DecidedNode node) {
  std::vector<Finding> findings = std::move(explain({&node, 1}).front());
  return {std::move(node.decision.ranks), std::move(findings)};
}

}  // namespace rankfit
