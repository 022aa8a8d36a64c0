#include "core/order/nodes/node_search.hpp"

#include <algorithm>
#include <set>

#include "core/order/nodes/kept_groups.hpp"
#include "core/order/nodes/spare_hosts.hpp"
#include "core/order/search.hpp"

namespace rankfit::order {
namespace {

std::vector<Flow> flows_of(const Traffic& traffic) {
  std::vector<Flow> flows;
  flows.reserve(traffic.pairs());
  traffic.for_each_pair(
      [&](int node, int peer, std::int64_t bytes) { flows.push_back({node, peer, bytes}); });
  return flows;
}

/// The mapper knows only bytes. A group's nodes get so many more between them that parting one from
/// the others costs more than all of its real traffic.
Traffic with_groups_tied(const Traffic& traffic, const KeptGroups& kept) {
  std::int64_t most = 1;
  for (int node = 0; node < traffic.ranks(); ++node) {
    std::int64_t bytes = 0;
    for (const Edge& edge : traffic.edges(node)) bytes += edge.bytes;
    most = std::max(most, bytes);
  }
  std::vector<Flow> flows = flows_of(traffic);
  constexpr std::size_t most_ties = 16;
  for (const NodeGroup& group : kept.all()) {
    const std::size_t size = group.nodes.size();
    const std::size_t ties = std::min(size - 1, most_ties);
    for (std::size_t one = 0; one < size && flows.size() < most_pairs - most_ties; ++one) {
      for (std::size_t tie = 0; tie < ties; ++tie) {
        flows.push_back({group.nodes[one], group.nodes[(one + 1 + tie * (size - 1) / ties) % size],
                         most / static_cast<std::int64_t>(ties) + 1});
      }
    }
  }
  return {traffic.ranks(), flows};
}

/// What it typically costs to part a group from its neighbours outside it.
double group_temperature(const Traffic& traffic, const Level& domains, const KeptGroups& kept) {
  double sum = 0;
  double squares = 0;
  traffic.for_each_pair([&](int node, int peer, std::int64_t bytes) {
    if (std::ranges::find_first_of(kept.of(node), kept.of(peer)) != kept.of(node).end()) return;
    sum += static_cast<double>(bytes);
    squares += static_cast<double>(bytes) * static_cast<double>(bytes);
  });
  return sum > 0 ? squares / sum * static_cast<double>(domains.step) : 0;
}

class NodeSearch {
 public:
  NodeSearch(const Traffic& traffic, const SlotTree& tree, const MapOptions& options)
      : traffic_(traffic), tree_(tree), options_(options) {}

  /// A node stands for many ranks, so a small job is worth several searches.
  [[nodiscard]] Arrangement mapped(const Traffic& traffic) const {
    std::vector<Order> orders(std::clamp<std::int64_t>(12'000 / sweep_of(traffic), 1, 6));
    options_.parallel_for(static_cast<int>(orders.size()), [&](int seed) {
      MapOptions options = options_;
      options.seed = seed;
      orders[seed] = map_ranks(traffic, tree_, options);
    });
    const auto best =
        std::ranges::min_element(orders, {}, [](const Order& order) { return order.after.cost; });
    return translated(tree_.slot_at(), inverse(best->slot_of));
  }

  Arrangement keeping(const KeptGroups& kept) {
    const auto rating = [&](const Arrangement& node_at) {
      return std::pair(kept.count_split(node_at), cost_of(traffic_, tree_.levels(), node_at));
    };
    std::vector<Arrangement> starts{kept.packed(tree_.slot_at()),
                                    kept.packed(mapped(with_groups_tied(traffic_, kept)))};
    Arrangement best = std::ranges::min(starts, {}, rating);
    const double unit = group_temperature(traffic_, tree_.levels().front(), kept);
    const auto size = static_cast<double>(kept.all().front().nodes.size());
    // The work grows in step with the traffic, and small jobs get more of it for their size.
    const std::int64_t sweep = sweep_of(traffic_);
    const std::int64_t steps = std::clamp<std::int64_t>(4'000'000, 60 * sweep, 4000 * sweep);
    constexpr int tries = 2;
    const int rounds = options_.high_effort ? 60 : 6;
    for (int round = 0; round < rounds; ++round) {
      std::vector<Arrangement> tried(tries, best);
      options_.parallel_for(tries, [&](int index) {
        const int attempt = round * tries + index;
        Random random(0, attempt);
        anneal_groups(traffic_, tree_.levels(), kept,
                      {steps, starting_heat(attempt) * unit * size, 0.1 * unit}, random,
                      tried[index]);
      });
      tried.push_back(std::move(best));
      best = std::ranges::min(tried, {}, rating);
    }
    return best;
  }

 private:
  const Traffic& traffic_;
  const SlotTree& tree_;
  const MapOptions& options_;
};

}  // namespace

std::vector<int> search_hosts(const Traffic& traffic, std::vector<NodeGroup> kept,
                              const HostTree& hosts, const std::vector<std::int64_t>& distances,
                              const MapOptions& options) {
  const int nodes = traffic.ranks();
  std::set<int> group_sizes;
  for (const NodeGroup& group : kept) group_sizes.insert(static_cast<int>(group.nodes.size()));
  const std::vector<int> candidates = candidate_hosts(hosts, nodes, group_sizes);
  const SlotTree tree(hosts.slots_on(candidates), distances);
  Arrangement node_at = tree.slot_at();
  if (!tree.levels().empty()) {
    // A host that is left out gets a node without traffic. The unit leaves room for the ties.
    const auto unit =
        static_cast<std::int64_t>(Cost{traffic.total_bytes()} * distances.back() >> 52) + 1;
    const Traffic padded(tree.size(), flows_of(traffic.reduced(1, unit)));
    const bool has_domains = hosts.count_switches(0, candidates) == tree.levels().front().count();
    const KeptGroups groups(has_domains ? std::move(kept) : std::vector<NodeGroup>(),
                            tree.levels().front());
    NodeSearch search(padded, tree, options);
    node_at = groups.all().empty() ? search.mapped(padded) : search.keeping(groups);
  }
  std::vector<int> position_of = inverse(node_at);
  position_of.resize(nodes);
  return translated(translated(std::move(position_of), tree.slot_at()), candidates);
}

}  // namespace rankfit::order
