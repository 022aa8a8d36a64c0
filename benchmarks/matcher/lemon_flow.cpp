#include "benchmarks/matcher/lemon_flow.hpp"

#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

namespace rankfit::benchmarks {
namespace {

using Digraph = lemon::StaticDigraph;

/// Lets LEMON read a vector in place.
template <class Item, class Number>
struct VectorMap {
  using Key = Item;
  using Value = Number;
  const std::vector<Number>& values;

  Value operator[](Key key) const { return values[Digraph::index(key)]; }
};

}  // namespace

std::vector<int> lemon_flow(const std::vector<int>& supplies,
                            const std::vector<std::pair<int, int>>& arcs,
                            const std::vector<long long>& costs) {
  Digraph graph;
  graph.build(static_cast<int>(supplies.size()), arcs.begin(), arcs.end());
  lemon::NetworkSimplex<Digraph, int, long long> simplex(graph);
  simplex.supplyMap(VectorMap<Digraph::Node, int>{supplies})
      .costMap(VectorMap<Digraph::Arc, long long>{costs})
      .run();
  std::vector<int> flows(arcs.size());
  for (std::size_t arc = 0; arc < arcs.size(); ++arc)
    flows[arc] = simplex.flow(Digraph::arc(static_cast<int>(arc)));
  return flows;
}

}  // namespace rankfit::benchmarks
