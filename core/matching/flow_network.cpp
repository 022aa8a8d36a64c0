#include "core/matching/flow_network.hpp"

#include <algorithm>
#include <utility>

namespace rankfit {

FlowNetwork::FlowNetwork(int vertices, std::vector<Arc> arcs)
    : arcs_(std::move(arcs)), distance_(vertices, unreachable), outlets_(vertices) {
  distance_[source] = 0;
  for (int index = 0; index < std::ssize(arcs_);) {
    const int from = arcs_[index].from;
    const std::int64_t start = distance_[from];
    outlets_[from].first_arc = index;
    for (; index < std::ssize(arcs_) && arcs_[index].from == from; ++index) {
      const Arc& arc = arcs_[index];
      if (start != unreachable) distance_[arc.to] = std::min(distance_[arc.to], start + arc.cost);
    }
    outlets_[from].end_arc = index;
  }
}

std::int64_t FlowNetwork::distance(int vertex) {
  if (distances_are_stale_) update_distances();
  return distance_[vertex];
}

FlowNetwork::Checkpoint FlowNetwork::checkpoint() {
  if (distances_are_stale_) update_distances();
  Checkpoint saved{{}, distance_};
  for (int arc = 0; arc < std::ssize(arcs_) && has_flow_; ++arc) {
    if (arcs_[arc].flow > 0) saved.flows.emplace_back(arc, arcs_[arc].flow);
  }
  return saved;
}

void FlowNetwork::restore(const Checkpoint& checkpoint) {
  for (Arc& arc : arcs_) arc.flow = 0;
  for (const auto& [arc, flow] : checkpoint.flows) arcs_[arc].flow = flow;
  distance_ = checkpoint.distances;
  distances_are_stale_ = false;
}

// The old distances serve as potentials, which keep every length positive or zero for Dijkstra.
// A vertex that has become unreachable stays so, since flow only moves among the others.
void FlowNetwork::update_distances() {
  std::vector<Edge> lengths;
  lengths.reserve(arcs_.size() + distance_.size());
  for (const Arc& arc : arcs_) {
    if (distance_[arc.from] == unreachable || distance_[arc.to] == unreachable) continue;
    const std::int64_t length = distance_[arc.from] + arc.cost - distance_[arc.to];
    if (arc.flow < arc.capacity) lengths.push_back({arc.from, arc.to, length});
    if (arc.flow > 0 && arc.from != source) lengths.push_back({arc.to, arc.from, -length});
  }
  const auto growth = shortest_distances(static_cast<int>(distance_.size()), lengths, source);
  for (std::size_t vertex = 0; vertex < distance_.size(); ++vertex) {
    distance_[vertex] =
        growth[vertex] == unreachable ? unreachable : distance_[vertex] + growth[vertex];
  }
  distances_are_stale_ = false;
}

int FlowNetwork::push(std::span<Demand> demands, int limit) {
  if (distances_are_stale_) update_distances();
  distances_are_stale_ = has_flow_ = true;
  int wanted = 0;
  for (Outlets& outlets : outlets_) outlets.next_arc = outlets.first_arc;
  for (const Demand& demand : demands)
    wanted += outlets_[demand.vertex].wanted = demand.wanted - demand.received;
  limit = std::min(limit, wanted);
  const int poured = pour(source, limit);
  for (Demand& demand : demands)
    demand.received = demand.wanted - std::exchange(outlets_[demand.vertex].wanted, 0);

  // Pouring is quick and mostly enough. While it gets this far, few pushes can be needed.
  constexpr int fair_fraction = 8;
  return poured > limit / fair_fraction ? poured : poured + reroute(demands, limit - poured);
}

int FlowNetwork::pour(int vertex, int amount) {
  Outlets& outlets = outlets_[vertex];
  int poured = std::min(amount, outlets.wanted);
  outlets.wanted -= poured;
  const std::int64_t start = distance_[vertex];
  int index = outlets.next_arc;
  for (; poured < amount && index < outlets.end_arc; ++index) {
    Arc& arc = arcs_[index];
    if (start + arc.cost != distance_[arc.to] || arc.flow == arc.capacity) continue;
    const int passed = pour(arc.to, std::min(amount - poured, arc.capacity - arc.flow));
    arc.flow += passed;
    poured += passed;
    if (poured == amount) break;
  }
  outlets.next_arc = index;
  return poured;
}

int FlowNetwork::reroute(std::span<Demand> demands, int limit) {
  const int tap = static_cast<int>(distance_.size());
  const int sink = tap + 1;

  std::vector<Edge> edges;
  std::vector<Arc*> arc_of_edge;
  edges.reserve(2 * distance_.size() + demands.size());
  arc_of_edge.reserve(2 * distance_.size());
  for (const Demand& demand : demands)
    edges.push_back({demand.vertex, sink, demand.wanted - demand.received});
  for (Arc& arc : arcs_) {
    const std::int64_t start = distance_[arc.from];
    if (start == unreachable || start + arc.cost != distance_[arc.to]) continue;
    if (arc.flow < arc.capacity) edges.push_back({arc.from, arc.to, arc.capacity - arc.flow});
    if (arc.flow > 0 && arc.from != source) edges.push_back({arc.to, arc.from, arc.flow});
    arc_of_edge.resize(edges.size() - demands.size(), &arc);
  }
  edges.push_back({tap, source, limit});

  const std::vector<int> flows = max_flow(sink + 1, edges, tap, sink);
  std::size_t edge = 0;
  for (Demand& demand : demands) demand.received += flows[edge++];
  for (Arc* arc : arc_of_edge) {
    arc->flow += edges[edge].from == arc->from ? flows[edge] : -flows[edge];
    ++edge;
  }
  return flows.back();
}

}  // namespace rankfit
