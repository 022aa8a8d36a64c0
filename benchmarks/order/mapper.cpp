// The mapper beside Scotch, and beside itself on a tenth of the ranks and on one thread. The runs
// last seconds, so each is timed by the processor time that it takes, unless threads are compared.

#include "core/order/mapper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <set>

#include "base/posix/thread_pool.hpp"
#include "benchmarks/matcher/heap_meter.hpp"
#include "benchmarks/order/scotch_map.hpp"
#include "benchmarks/support/timings.hpp"
#include "core/order/grid.hpp"
#include "core/order/nodes/node_order.hpp"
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

void compare_with_scotch(std::string_view family, const Traffic& traffic, int ranks_a_node) {
  const order::Slots slots = cluster(traffic.ranks(), ranks_a_node);
  const order::SlotTree tree(slots);
  const MapperRun ours = run_mapper(traffic, slots);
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
}

void compare_sizes(std::string_view family, const Traffic& traffic, const MapperRun& tenth) {
  const MapperRun run = run_mapper(traffic, cluster(traffic.ranks(), 8));
  const std::string what = fmt::format("order, {}, {} ranks, 8 a node", family, traffic.ranks());
  report_slowdown(what, "a tenth of the ranks", 15, run.seconds, tenth.seconds);
  const double ratio = static_cast<double>(run.heap_bytes) / static_cast<double>(tenth.heap_bytes);
  fmt::print("| {} | a tenth of the ranks | at most 12x its memory | {:.3g}x ({} MiB){} |\n", what,
             ratio, run.heap_bytes >> 20, ratio <= 12 ? "" : ", **missed**");
}

void compare_threads(std::string_view family, const Traffic& traffic, int ranks_a_node,
                     bool high_effort) {
  const order::SlotTree tree(cluster(traffic.ranks(), ranks_a_node));
  std::array<double, 2> fastest{HUGE_VAL, HUGE_VAL};
  for (int repetition = 0; repetition < (high_effort ? 1 : 3); ++repetition) {
    for (const int threads : {1, 2}) {
      ThreadPool pool(threads);
      const auto start = std::chrono::steady_clock::now();
      map_ranks(traffic, tree, {.high_effort = high_effort, .parallel_for = pool.parallel_for()});
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      fastest[threads - 1] = std::min(fastest[threads - 1], taken.count());
    }
  }
  report_speedup(
      fmt::format("order on two threads, {} effort, {}, {} ranks, {} a node",
                  high_effort ? "high" : "normal", family, traffic.ranks(), ranks_a_node),
      "one thread", 1.6, fastest[1], fastest[0]);
}

/// Hosts in a random order, under leaves of 9 to 18 and spines of 16 leaves.
order::HostSources uneven_hosts(int nodes) {
  order::Random random;
  std::vector<int> hosts = order::identity(nodes);
  random.shuffle(hosts);
  order::Slots slots;
  slots.list.resize(nodes);
  for (int leaf = 0, room = 0; const int host : hosts) {
    if (room-- == 0) {
      room = 8 + random.below(10);
      ++leaf;
    }
    slots.list[host] = {fmt::format("{}.{}", leaf / 16, leaf), std::to_string(host)};
  }
  return {hosts_of(slots), network_of(slots)};
}

void compare_training_job(const std::string& megatron) {
  constexpr int nodes = 4096;
  constexpr int ranks_a_node = 8;
  Options request;
  request.megatron = megatron;
  request.ranks_per_node = ranks_a_node;
  order::NodeJob job;
  const auto seconds_for = [&](int count) {
    const order::HostSources hosts = uneven_hosts(count);
    std::vector<std::string> notes;
    return processor_seconds([&] {
      job = order::node_job_of(request, hosts, std::nullopt, notes);
      order_nodes(job);
    });
  };
  const double tenfold = seconds_for(10 * nodes);
  const double ours = seconds_for(nodes);
  const Traffic ranks = node_traffic_of(job.mesh, 1).between;
  const order::SlotTree tree(job.hosts.slots_on(order::identity(nodes), ranks_a_node));
  const std::string what = fmt::format("order --megatron {}", megatron);
  report_slowdown(fmt::format("{}, {} nodes", what, nodes), "Scotch on its ranks", 1, ours,
                  processor_seconds([&] { scotch_positions(ranks, tree); }));
  report_slowdown(fmt::format("{}, {} nodes", what, 10 * nodes), "a tenth of the nodes", 15,
                  tenfold, ours);
}

}  // namespace
}  // namespace rankfit::benchmarks

/// An argument chooses one part: scotch, sizes, threads or training.
int main(int argc, char** argv) {
  using namespace rankfit::benchmarks;
  const auto wants = [&](std::string_view part) { return argc == 1 || argv[1] == part; };
  for (const auto& [family, make] :
       {std::pair("stencil", &stencil), std::pair("irregular", &irregular)}) {
    const Traffic traffic = make({32, 32, 32});
    for (const int ranks_a_node : {128, 8}) {
      if (wants("scotch")) compare_with_scotch(family, traffic, ranks_a_node);
      if (wants("threads")) compare_threads(family, traffic, ranks_a_node, false);
    }
    if (wants("threads")) compare_threads(family, traffic, 128, true);
    if (wants("sizes"))
      compare_sizes(family, make({80, 64, 64}), run_mapper(traffic, cluster(traffic.ranks(), 8)));
  }
  if (!wants("training")) return 0;
  for (const char* sizes : {"tp=8,pp=16", "tp=8,cp=4,pp=8", "tp=4,pp=8,ep=64,etp=1"})
    compare_training_job(sizes);
}
