#include "core/matching/flow_network.hpp"

#include <algorithm>

namespace rankfit {

FlowNetwork::FlowNetwork(int vertices, std::vector<Arc> arcs)
    : arcs_(std::move(arcs)), distance_(vertices, unreachable) {
  distance_[source] = 0;
  for (const Arc& arc : arcs_) {
    if (arc.capacity == 0 || distance_[arc.from] == unreachable) continue;
    distance_[arc.to] = std::min(distance_[arc.to], distance_[arc.from] + arc.cost);
  }
}

std::int64_t FlowNetwork::distance(int vertex) {
  if (distances_are_stale_) update_distances();
  return distance_[vertex];
}

FlowNetwork::Checkpoint FlowNetwork::checkpoint() {
  if (distances_are_stale_) update_distances();
  Checkpoint saved{{}, distance_};
  for (int arc = 0; arc < std::ssize(arcs_); ++arc) {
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
  distances_are_stale_ = true;
  return flows.back();
}

}  // namespace rankfit
