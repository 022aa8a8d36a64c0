#include "core/matching/graph.hpp"

#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <numeric>

namespace rankfit {
namespace {

using Graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, unsigned, unsigned>;

/// Lays edges out by their first vertex, as Graph stores them, and keeps their order otherwise.
class EdgeLayout {
 public:
  template <class Edge>
  EdgeLayout(int vertices, std::span<const Edge> edges, bool with_reverses)
      : next_(vertices + 1, 0), ends_(edges.size() * (with_reverses ? 2 : 1)) {
    for (const Edge& edge : edges) {
      ++next_[edge.from + 1];
      if (with_reverses) ++next_[edge.to + 1];
    }
    std::partial_sum(next_.begin(), next_.end(), next_.begin());
  }

  Graph::edge_descriptor add(unsigned from, unsigned to) {
    ends_[next_[from]] = {from, to};
    return {from, next_[from]++};
  }

  [[nodiscard]] Graph graph() const {
    return {boost::edges_are_sorted, ends_.begin(), ends_.end(),
            static_cast<unsigned>(next_.size() - 1), static_cast<unsigned>(ends_.size())};
  }

 private:
  std::vector<unsigned> next_;
  std::vector<std::pair<unsigned, unsigned>> ends_;
};

template <class Value>
auto by_edge(std::vector<Value>& values, const Graph& graph) {
  return boost::make_iterator_property_map(values.data(), get(boost::edge_index, graph));
}

}  // namespace

std::vector<int> max_flow(int vertices, std::span<const FlowEdge> edges, int source, int sink) {
  EdgeLayout layout(vertices, edges, true);
  std::vector<int> capacity(2 * edges.size());
  std::vector<Graph::edge_descriptor> reverse(capacity.size());
  std::vector<int> flows;  // holds each edge's position in the graph until the flow is known
  flows.reserve(edges.size());
  for (const FlowEdge& edge : edges) {
    const auto forward = layout.add(edge.from, edge.to);
    const auto backward = layout.add(edge.to, edge.from);
    capacity[forward.idx] = edge.capacity;
    capacity[backward.idx] = edge.reverse_capacity;
    reverse[forward.idx] = backward;
    reverse[backward.idx] = forward;
    flows.push_back(static_cast<int>(forward.idx));
  }
  Graph graph = layout.graph();
  std::vector<int> residual(capacity.size());
  boost::boykov_kolmogorov_max_flow(graph, by_edge(capacity, graph), by_edge(residual, graph),
                                    by_edge(reverse, graph), get(boost::vertex_index, graph),
                                    source, sink);
  for (int& flow : flows) flow = capacity[flow] - residual[flow];
  return flows;
}

std::vector<std::int64_t> shortest_distances(int vertices, std::span<const PathEdge> edges,
                                             int source) {
  EdgeLayout layout(vertices, edges, false);
  std::vector<std::int64_t> length(edges.size());
  for (const PathEdge& edge : edges) length[layout.add(edge.from, edge.to).idx] = edge.length;
  const Graph graph = layout.graph();
  std::vector<std::int64_t> distance(vertices);
  boost::dijkstra_shortest_paths_no_color_map(
      graph, source, boost::weight_map(by_edge(length, graph)).distance_map(distance.data()));
  return distance;
}

}  // namespace rankfit
