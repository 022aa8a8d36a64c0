#include "core/job/job.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/job/hosts.hpp"
#include "core/job/spread.hpp"
#include "core/node/empty_node.hpp"

namespace rankfit {

Plan plan(const Topology& topology, std::optional<int> ranks, const PlanOptions& options) {
  return plan({{"node0", topology}}, ranks, options);
}

Plan plan(const std::vector<Host>& hosts, std::optional<int> ranks, const PlanOptions& options) {
  int nodes_solved = 0;
  return plan_job(hosts, ranks, options, nodes_solved);
}

Plan plan_job(const std::vector<Host>& hosts, std::optional<int> ranks, const PlanOptions& options,
              int& nodes_solved) {
  check_ranks(ranks);
  const Mapping mapping = parse_mapping(options);
  const std::vector<NodeRoom> rooms = rooms_of(hosts, options);
  const std::vector<int> counts =
      mapping.pattern.limits.empty() ? spread_evenly(hosts, rooms, ranks, options)
      : mapping.pattern.round_robin
          ? fill_slots(hosts, rooms, ranks, options)
          : fill_in_turn(hosts, rooms, std::vector(hosts.size(), 0), ranks, options);
  const Classes kinds = alike_hosts(hosts, counts);
  const std::vector<Plan> plans = plan_kinds(hosts, kinds, [&](int host) {
    nodes_solved += counts[host] > 0 ? 1 : 0;
    return empty_node_request(hosts[host].topology, counts[host], options);
  });
  int total = 0;
  std::vector<std::vector<int>> numbers(hosts.size());
  number_ranks(counts, mapping.rank_by, total, numbers);
  return assemble(hosts, kinds, plans, numbers, total);
}

}  // namespace rankfit
