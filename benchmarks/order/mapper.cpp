// The mapper beside Scotch, and beside itself on a tenth of the ranks. The runs last seconds, so
// each is timed by the processor time that it takes.

#include "core/order/mapper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "benchmarks/matcher/heap_meter.hpp"
#include "benchmarks/order/scotch_map.hpp"
#include "benchmarks/support/timings.hpp"
#include "core/order/grid.hpp"
#include "core/order/random.hpp"

namespace rankfit::benchmarks {
namespace {

using order::Traffic;

Traffic stencil(const std::vector<int>& dims) { return traffic_of(order::Grid{dims, {1, 1, 1}}); }

/// A stencil with uneven faces, some diagonals, and ranks numbered at random: like a mesh, it has
/// no grid to be found.
Traffic irregular(const std::vector<int>& dims) {
  const Traffic grid = stencil(dims);
  order::Random random;
  std::vector<int> number = order::identity(grid.ranks());
  random.shuffle(number);
  std::vector<order::Flow> flows;
  grid.for_each_pair([&](int rank, int peer, std::int64_t) {
    flows.push_back({number[rank], number[peer], 1 + random.below(16)});
    const int beyond = grid.edges(peer)[random.below(grid.edges(peer).size())].peer;
    if (random.below(2) == 0) flows.push_back({number[rank], number[beyond], 1 + random.below(4)});
  });
  return {grid.ranks(), flows};
}

/// Nodes of two packages with two NUMA nodes each, 16 nodes to a switch.
order::Slots cluster(int ranks, int ranks_a_node) {
  order::Slots slots;
  for (int slot = 0; slot < ranks; ++slot) {
    const int node = slot / ranks_a_node;
    const int numa = slot * 4 / ranks_a_node % 4;
    slots.list.push_back(
        {std::to_string(node / 16), std::to_string(node), fmt::format("{}/{}", numa / 2, numa)});
  }
  return slots;
}

double processor_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

struct MapperRun {
  order::Order order;
  double seconds = 0;
  std::size_t heap_bytes = 0;
};

MapperRun run_mapper(const Traffic& traffic, const order::Slots& slots) {
  MapperRun run;
  run.seconds = processor_seconds([&] {
    run.heap_bytes =
        peak_heap_bytes([&] { run.order = map_ranks(traffic, order::SlotTree(slots)); });
  });
  return run;
}

MapperRun compare_with_scotch(std::string_view family, const Traffic& traffic, int ranks_a_node) {
  const order::Slots slots = cluster(traffic.ranks(), ranks_a_node);
  const order::SlotTree tree(slots);
  MapperRun ours = run_mapper(traffic, slots);
  std::vector<int> positions;
  const double seconds = processor_seconds([&] { positions = scotch_positions(traffic, tree); });
  double cost = 0;
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    cost += static_cast<double>(bytes * tree.distance(positions[rank], positions[peer]));
  });
  const std::string what =
      fmt::format("order, {}, {} ranks, {} a node", family, traffic.ranks(), ranks_a_node);
  report_slowdown(what, "Scotch", 0.5, ours.seconds, seconds);
  const double ratio = static_cast<double>(ours.order.after.cost) / cost;
  const std::size_t empty = positions.size() - std::set(positions.begin(), positions.end()).size();
  fmt::print("| {} | Scotch | at most 1x its cost | {:.3f}x{}{} |\n", what, ratio,
             empty > 0 ? fmt::format(" (it left {} slots empty)", empty) : "",
             ratio <= 1 ? "" : ", **missed**");
  return ours;
}

void compare_sizes(std::string_view family, const Traffic& traffic, const MapperRun& tenth) {
  const MapperRun run = run_mapper(traffic, cluster(traffic.ranks(), 8));
  const std::string what = fmt::format("order, {}, {} ranks, 8 a node", family, traffic.ranks());
  report_slowdown(what, "a tenth of the ranks", 15, run.seconds, tenth.seconds);
  const double ratio = static_cast<double>(run.heap_bytes) / static_cast<double>(tenth.heap_bytes);
  fmt::print("| {} | a tenth of the ranks | at most 12x its memory | {:.3g}x ({} MiB){} |\n", what,
             ratio, run.heap_bytes >> 20, ratio <= 12 ? "" : ", **missed**");
}

}  // namespace
}  // namespace rankfit::benchmarks

/// With an argument, it leaves out the largest jobs.
int main(int argc, char** /*argv*/) {
  using namespace rankfit::benchmarks;
  for (const auto& [family, make] :
       {std::pair("stencil", &stencil), std::pair("irregular", &irregular)}) {
    const Traffic traffic = make({32, 32, 32});
    compare_with_scotch(family, traffic, 128);
    const MapperRun run = compare_with_scotch(family, traffic, 8);
    if (argc == 1) compare_sizes(family, make({80, 64, 64}), run);
  }
}
