#include "core/matching/graph.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/graph/push_relabel_max_flow.hpp>
#include <numeric>

namespace rankfit {
namespace {

using Graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, unsigned, unsigned>;

/// Lays edges out by their first vertex, as Graph stores them, and keeps their order otherwise.
class EdgeLayout {
 public:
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

std::vector<int> max_flow(int vertices, std::span<const Edge> capacities, int source, int sink) {
  EdgeLayout layout(vertices, capacities, true);
  std::vector<int> capacity(2 * capacities.size(), 0);
  std::vector<Graph::edge_descriptor> reverse(capacity.size());
  std::vector<int> flows(capacities.size());  // until the end, where each edge's reverse lies
  for (std::size_t index = 0; index < capacities.size(); ++index) {
    const Edge& edge = capacities[index];
    const auto forward = layout.add(edge.from, edge.to);
    const auto backward = layout.add(edge.to, edge.from);
    capacity[forward.idx] = static_cast<int>(edge.value);
    reverse[forward.idx] = backward;
    reverse[backward.idx] = forward;
    flows[index] = static_cast<int>(backward.idx);
  }
  Graph graph = layout.graph();
  std::vector<int> residual(capacity.size());
  boost::push_relabel_max_flow(graph, source, sink, by_edge(capacity, graph),
                               by_edge(residual, graph), by_edge(reverse, graph),
                               get(boost::vertex_index, graph));
  for (int& flow : flows) flow = residual[flow];
  return flows;
}

std::vector<std::int64_t> shortest_distances(int vertices, std::span<const Edge> lengths,
                                             int source) {
  EdgeLayout layout(vertices, lengths, false);
  std::vector<std::int64_t> length(lengths.size());
  for (const Edge& edge : lengths) length[layout.add(edge.from, edge.to).idx] = edge.value;
  const Graph graph = layout.graph();
  std::vector<std::int64_t> distance(vertices);
  boost::dijkstra_shortest_paths_no_color_map(
      graph, source, boost::weight_map(by_edge(length, graph)).distance_map(distance.data()));
  return distance;
}

}  // namespace rankfit
