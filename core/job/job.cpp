#include "core/job/job.hpp"

#include <deque>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/job/hosts.hpp"
#include "core/job/node_planner.hpp"
#include "core/job/spread.hpp"

namespace rankfit {
namespace {

template <class Work>
auto on_host(const std::vector<Host>& hosts, int host, Work work) {
  return hosts.size() == 1 ? work() : in_context(printable(hosts[host].name), work);
}

}  // namespace

Plan plan(const Topology& topology, std::optional<int> ranks, const PlanOptions& options) {
  check_ranks(ranks);
  const Mapping mapping = parse_mapping(options);
  const NodePlanner planner(topology, topology.allowed_cpus(), mapping, options);
  if (!mapping.pattern.limits.empty() && ranks > planner.natural_ranks())
    return plan({{"node0", topology}}, ranks, options);
  Plan node = planner.finish(planner.seats(ranks ? *ranks : planner.natural_ranks()));
  for (Placement& rank : node.ranks) rank.host = "node0";
  return node;
}

Plan plan(const std::vector<Host>& hosts, std::optional<int> ranks, const PlanOptions& options) {
  int nodes_solved = 0;
  return plan_job(hosts, ranks, options, nodes_solved);
}

Plan plan_job(const std::vector<Host>& hosts, std::optional<int> ranks, const PlanOptions& options,
              int& nodes_solved) {
  check_ranks(ranks);
  const Mapping mapping = parse_mapping(options);
  const std::vector<int> zeros(hosts.size(), 0);
  const Classes machines = alike_hosts(hosts, zeros);
  std::deque<NodePlanner> planners;
  std::vector<HostRoom> room_of_machine;
  for (const int host : machines.first) {
    const Topology& topology = hosts[host].topology;
    on_host(hosts, host,
            [&] { planners.emplace_back(topology, topology.allowed_cpus(), mapping, options); });
    const NodePlanner& planner = planners.back();
    room_of_machine.push_back({planner.natural_ranks(), planner.ranks_with_own_cores(),
                               planner.ranks_with_own_threads()});
  }
  std::vector<HostRoom> rooms;
  std::vector<int> natural;
  rooms.reserve(hosts.size());
  natural.reserve(hosts.size());
  for (const int machine : machines.of)
    natural.push_back(rooms.emplace_back(room_of_machine[machine]).natural);
  const std::vector<int> counts =
      mapping.pattern.limits.empty()
          ? spread_evenly(hosts, rooms, ranks, options.oversubscribe)
          : fill_in_turn(hosts, natural, zeros, ranks, options.oversubscribe);

  const Classes kinds = alike_hosts(hosts, counts);
  std::vector<Plan> plans(kinds.count());
  for (const int host : kinds.first) {
    if (counts[host] == 0) continue;
    const NodePlanner& planner = planners[machines.of[host]];
    plans[kinds.of[host]] =
        on_host(hosts, host, [&] { return planner.finish(planner.seats(counts[host])); });
    ++nodes_solved;
  }
  int total = 0;
  std::vector<std::vector<int>> numbers(hosts.size());
  number_ranks(counts, mapping.rank_by, total, numbers);
  return assemble(hosts, kinds, plans, numbers, total);
}

}  // namespace rankfit
