#include "benchmarks/order/scotch_map.hpp"

// clang-format off
#include <cstdint>
#include <cstdio>
#include <scotch.h>  // needs the two above
// clang-format on

#include <ranges>
#include <stdexcept>

namespace rankfit::benchmarks {

std::vector<int> scotch_positions(const order::Traffic& traffic, const order::SlotTree& tree) {
  std::vector<SCOTCH_Num> first{0};
  std::vector<SCOTCH_Num> peers;
  std::vector<SCOTCH_Num> bytes;
  for (int rank = 0; rank < traffic.ranks(); ++rank) {
    for (const order::Edge& edge : traffic.edges(rank)) {
      peers.push_back(edge.peer);
      bytes.push_back(static_cast<SCOTCH_Num>(edge.bytes));
    }
    first.push_back(static_cast<SCOTCH_Num>(peers.size()));
  }
  std::vector<SCOTCH_Num> arities;
  std::vector<SCOTCH_Num> steps;
  int above = 1;
  for (const order::Level& level : std::views::reverse(tree.levels())) {
    arities.push_back(level.count() / above);
    steps.push_back(static_cast<SCOTCH_Num>(level.step));
    above = level.count();
  }
  arities.push_back(tree.size() / above);
  steps.push_back(1);

  SCOTCH_Graph graph;
  SCOTCH_Graph on_one_thread;  // as rankfit runs
  SCOTCH_Context context;
  SCOTCH_Arch machine;
  SCOTCH_Strat strategy;
  SCOTCH_graphInit(&graph);
  SCOTCH_graphInit(&on_one_thread);
  SCOTCH_contextInit(&context);
  SCOTCH_archInit(&machine);
  SCOTCH_stratInit(&strategy);
  SCOTCH_randomReset();
  std::vector<SCOTCH_Num> positions(traffic.ranks());
  const bool failed = SCOTCH_graphBuild(&graph, 0, traffic.ranks(), first.data(), nullptr, nullptr,
                                        nullptr, first.back(), peers.data(), bytes.data()) != 0 ||
                      SCOTCH_archTleaf(&machine, static_cast<SCOTCH_Num>(arities.size()),
                                       arities.data(), steps.data()) != 0 ||
                      SCOTCH_contextThreadSpawn(&context, 1, nullptr) != 0 ||
                      SCOTCH_contextBindGraph(&context, &graph, &on_one_thread) != 0 ||
                      SCOTCH_graphMap(&on_one_thread, &machine, &strategy, positions.data()) != 0;
  SCOTCH_stratExit(&strategy);
  SCOTCH_archExit(&machine);
  SCOTCH_graphExit(&on_one_thread);
  SCOTCH_contextExit(&context);
  SCOTCH_graphExit(&graph);
  if (failed) throw std::runtime_error("Scotch failed");
  return {positions.begin(), positions.end()};
}

}  // namespace rankfit::benchmarks
