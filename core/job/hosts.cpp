#include "core/job/hosts.hpp"

#include <numeric>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/audit/explain.hpp"
#include "core/audit/finding_set.hpp"

namespace rankfit {
namespace {

std::uint64_t identity_of(const Host& host) {
  return reinterpret_cast<std::uintptr_t>(&host.topology.facts());
}

template <class Work>
auto on_host(const std::vector<Host>& hosts, int host, Work work) {
  return hosts.size() == 1 ? work() : in_context(printable(hosts[host].name), work);
}

}  // namespace

void check_ranks(std::optional<std::int64_t> ranks) {
  if (ranks && *ranks < 1) refuse("a plan needs at least one rank");
  if (ranks > limits::ranks)
    refuse("{} ranks are past the limit of {} a plan", *ranks, limits::ranks);
}

Classes alike_hosts(const std::vector<Host>& hosts, const std::vector<int>& keys) {
  if (hosts.empty()) refuse("a plan needs at least one host");
  return classify(
      static_cast<int>(hosts.size()), [&](int host) { return identity_of(hosts[host]); },
      [&](int a, int b) {
        return identity_of(hosts[a]) == identity_of(hosts[b]) && keys[a] == keys[b];
      });
}

void number_ranks(std::vector<int> counts, Level rank_by, int& next,
                  std::vector<std::vector<int>>& numbers) {
  std::vector<int> open(counts.size());
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty()) {
    std::erase_if(open, [&](int host) { return counts[host] == 0; });
    for (const int host : open) {
      const int turn = rank_by == Level::node ? 1 : counts[host];
      for (int rank = 0; rank < turn; ++rank) numbers[host].push_back(next++);
      counts[host] -= turn;
    }
  }
}

std::vector<NodeRoom> rooms_of(const std::vector<Host>& hosts, const PlanOptions& options) {
  const Classes machines = alike_hosts(hosts, std::vector(hosts.size(), 0));
  std::vector<NodeRoom> of_machine;
  of_machine.reserve(machines.first.size());
  for (const int host : machines.first) {
    of_machine.push_back(on_host(hosts, host, [&] {
      return room_for(empty_node_request(hosts[host].topology, 1, options));
    }));
  }
  std::vector<NodeRoom> rooms;
  rooms.reserve(hosts.size());
  for (const int machine : machines.of) rooms.push_back(of_machine[machine]);
  return rooms;
}

std::vector<Plan> plan_kinds(const std::vector<Host>& hosts, const Classes& kinds,
                             const std::function<NodeRequest(int host)>& request_for) {
  std::vector<DecidedNode> nodes;
  nodes.reserve(kinds.first.size());
  for (const int host : kinds.first)
    nodes.push_back(on_host(hosts, host, [&] { return DecidedNode(request_for(host)); }));
  std::vector<std::vector<Finding>> findings = explain(nodes);
  std::vector<Plan> plans;
  plans.reserve(nodes.size());
  for (DecidedNode& node : nodes)
    plans.push_back({std::move(node.decision.ranks), std::move(findings[plans.size()])});
  return plans;
}

Plan assemble(const std::vector<Host>& hosts, const Classes& kinds, const std::vector<Plan>& plans,
              const std::vector<std::vector<int>>& numbers, int total) {
  Plan job;
  job.ranks.resize(total);
  FindingSet findings;
  for (std::size_t host = 0; host < hosts.size(); ++host) {
    const Plan& node = plans[kinds.of[host]];
    for (const Placement& local : node.ranks) {
      Placement& rank = job.ranks[numbers[host][local.local_rank]] = local;
      rank.rank = numbers[host][local.local_rank];
      rank.host = hosts[host].name;
    }
    for (const Finding& finding : node.findings) {
      std::vector<int>& ranks = findings.ranks_of(finding);
      for (const int local : finding.ranks) ranks.push_back(numbers[host][local]);
    }
  }
  job.findings = std::move(findings).sorted();
  return job;
}

}  // namespace rankfit
