#include "core/matching/matching_network.hpp"

#include <algorithm>
#include "base/sort_unique.hpp"

namespace rankfit {
namespace {

// An exchange of ranks passes each of at most 4,096 devices once, and a cost in the table is below
// 2^29. So no sum of preferences reaches one unit of cost, and no sum of costs reaches one level.
constexpr std::int64_t cost_weight = 1 << 9;
constexpr std::int64_t level_weight = std::int64_t{1} << 51;
constexpr int no_limit = INT_MAX / 2;

}  // namespace

MatchingNetwork::MatchingNetwork(const MatchProblem& problem, const Classes& devices,
                                 std::span<const LoadRange> ranges, Costs costs)
    : problem_(problem),
      devices_(devices),
      hub_(network_.add_vertices(1)),
      first_group_(network_.add_vertices(problem.costs.groups())),
      first_class_(network_.add_vertices(devices.count())),
      first_loaded_class_(network_.add_vertices(problem.partner ? devices.count() : 0)),
      first_partner_group_(
          network_.add_vertices(problem.partner ? problem.partner->costs.groups() : 0)) {
  constexpr std::size_t usual_size = 4096;
  network_.reserve(4 * (problem.supply.size() + ranges.size()) +
                   std::min(problem.supply.size() * ranges.size(), usual_size));
  add_supply();
  for (int group = 0; group < problem.costs.groups(); ++group) {
    if (problem.supply[group] > 0) add_choices(group, costs);
  }
  for (int kind = 0; kind < devices.count(); ++kind)
    network_.add_arc(hub_, first_class_ + kind, no_limit);
  add_loads(ranges, costs);
  if (problem.partner != nullptr) add_partner();
  network_.solve();
}

void MatchingNetwork::add_supply() {
  std::int64_t total = 0;
  for (const int ranks : problem_.supply) total += ranks;
  int root = FlowNetwork::source;
  if (total > problem_.count) {
    root = network_.add_vertices(1);
    network_.add_arc(FlowNetwork::source, root, problem_.count);
  }
  for (int group = 0; group < problem_.costs.groups(); ++group) {
    const int parent = problem_.parent.empty() ? -1 : problem_.parent[group];
    network_.add_arc(parent < 0 ? root : first_group_ + parent, first_group_ + group,
                     problem_.supply[group]);
  }
}

void MatchingNetwork::add_choices(int group, Costs costs) {
  const std::int64_t weight = costs == Costs::minimised ? cost_weight : 0;
  const std::span<const int> row = problem_.costs.row(group);
  const bool is_limited = !problem_.pair_limit.empty();
  int dearest = is_limited ? CostTable::forbidden : 0;
  for (const int cost : row) dearest = std::max(dearest, cost);
  for (int kind = 0; kind < devices_.count(); ++kind) {
    const int cost = row[devices_.first[kind]];
    if (cost == dearest) continue;
    const std::int64_t limit =
        is_limited ? std::int64_t{problem_.pair_limit[group]} * devices_.size[kind] : no_limit;
    network_.add_arc(first_group_ + group, first_class_ + kind,
                     static_cast<int>(std::min<std::int64_t>(limit, no_limit)), cost * weight);
  }
  if (dearest != CostTable::forbidden)
    network_.add_arc(first_group_ + group, hub_, no_limit, dearest * weight);
}

/// The ranks that a device must have cost nothing. One more costs by its level before all else.
void MatchingNetwork::add_loads(std::span<const LoadRange> ranges, Costs costs) {
  std::vector<int> levels;
  for (const LoadRange& range : ranges) {
    if (range.most > range.least) levels.push_back(range.level);
  }
  sort_unique(levels);

  for (int kind = 0; kind < devices_.count(); ++kind) {
    const LoadRange& range = ranges[kind];
    const int to = problem_.partner ? first_loaded_class_ + kind : FlowNetwork::sink;
    const auto ranks = [&](int each) {
      return static_cast<int>(
          std::min<std::int64_t>(std::int64_t{each} * devices_.size[kind], no_limit));
    };
    const int preference = problem_.preference.empty()
                               ? std::min(kind, MatchProblem::most_preferences - 1)
                               : problem_.preference[devices_.first[kind]];
    const auto level = std::ranges::upper_bound(levels, range.level) - levels.begin();
    network_.add_arc(first_class_ + kind, to, ranks(range.least));
    network_.add_arc(first_class_ + kind, to, ranks(range.most - range.least),
                     costs == Costs::minimised ? level * level_weight + preference : 0);
  }
}

void MatchingNetwork::add_partner() {
  const MatchProblem& partner = *problem_.partner;
  for (int group = 0; group < partner.costs.groups(); ++group) {
    for (int kind = 0; kind < devices_.count(); ++kind) {
      if (partner.costs.row(group)[devices_.first[kind]] != CostTable::forbidden)
        network_.add_arc(first_loaded_class_ + kind, first_partner_group_ + group, no_limit);
    }
    network_.add_arc(first_partner_group_ + group, FlowNetwork::sink, partner.supply[group]);
  }
}

std::vector<Allotment> MatchingNetwork::allotments() const {
  const std::span<const FlowNetwork::Arc> arcs = network_.arcs();
  // Any rank that enters the hub may leave it by any arc, so they are paired in order.
  auto hub_exit = std::ranges::find(arcs, hub_, &FlowNetwork::Arc::from);
  int paired = 0;
  std::vector<Allotment> allotments;
  allotments.reserve(problem_.supply.size() + devices_.first.size());
  for (const FlowNetwork::Arc& arc : arcs) {
    if (arc.flow == 0 || arc.from < first_group_ || arc.from >= first_class_) continue;
    const int group = arc.from - first_group_;
    if (arc.to >= first_class_) allotments.push_back({group, arc.to - first_class_, arc.flow});
    for (int left = arc.to == hub_ ? arc.flow : 0; left > 0;) {
      for (; paired == hub_exit->flow; ++hub_exit) paired = 0;
      const int ranks = std::min(left, hub_exit->flow - paired);
      allotments.push_back({group, hub_exit->to - first_class_, ranks});
      paired += ranks;
      left -= ranks;
    }
  }
  return allotments;
}

std::vector<Allotment> MatchingNetwork::partner_allotments() const {
  std::vector<Allotment> allotments;
  for (const FlowNetwork::Arc& arc : network_.arcs()) {
    if (arc.flow > 0 && arc.from >= first_loaded_class_ && arc.from < first_partner_group_)
      allotments.push_back(
          {arc.to - first_partner_group_, arc.from - first_loaded_class_, arc.flow});
  }
  return allotments;
}

std::vector<bool> MatchingNetwork::could_take_more() const {
  const std::vector<bool> reached = network_.reachable();
  return {reached.begin() + first_class_, reached.begin() + first_class_ + devices_.count()};
}

}  // namespace rankfit
