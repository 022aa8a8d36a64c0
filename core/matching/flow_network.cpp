#include "core/matching/flow_network.hpp"

#include <algorithm>
#include <utility>

#include "core/matching/graph.hpp"

namespace rankfit {

int FlowNetwork::add_vertices(int count) { return std::exchange(vertices_, vertices_ + count); }

void FlowNetwork::solve() {
  potential_.assign(vertices_, 0);
  const auto can_send_more = [](const Arc& arc) {
    return arc.from == source && arc.flow < arc.capacity;
  };
  for (fill_cheapest_paths(); std::ranges::any_of(arcs_, can_send_more); fill_cheapest_paths()) {
    const std::vector<std::int64_t> distance = distances();
    if (distance[sink] == unreachable) return;
    for (int vertex = 0; vertex < vertices_; ++vertex)
      potential_[vertex] += std::min(distance[vertex], distance[sink]);
  }
}

std::vector<bool> FlowNetwork::reachable() const {
  std::vector<bool> reached;
  reached.reserve(vertices_);
  for (const std::int64_t distance : distances()) reached.push_back(distance != unreachable);
  return reached;
}

/// By reduced cost, forwards along arcs with room and backwards along arcs with flow.
std::vector<std::int64_t> FlowNetwork::distances() const {
  std::vector<PathEdge> edges;
  edges.reserve(arcs_.size() + 2 * potential_.size());
  for (const Arc& arc : arcs_) {
    if (arc.flow < arc.capacity) edges.emplace_back() = {arc.from, arc.to, reduced_cost(arc)};
    if (arc.flow > 0) edges.emplace_back() = {arc.to, arc.from, -reduced_cost(arc)};
  }
  return shortest_distances(vertices_, edges, source);
}

void FlowNetwork::fill_cheapest_paths() {
  std::vector<FlowEdge> edges;
  std::vector<Arc*> arc_of_edge;
  edges.reserve(4 * potential_.size());
  arc_of_edge.reserve(4 * potential_.size());
  for (Arc& arc : arcs_) {
    if (reduced_cost(arc) != 0) continue;
    edges.emplace_back() = {arc.from, arc.to, arc.capacity - arc.flow, arc.flow};
    arc_of_edge.push_back(&arc);
  }
  const std::vector<int> flows = max_flow(vertices_, edges, source, sink);
  for (std::size_t edge = 0; edge < flows.size(); ++edge) arc_of_edge[edge]->flow += flows[edge];
}

}  // namespace rankfit
