#include <rankfit/testing/cluster.hpp>

#include "backends/communicator/simulated/simulation.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"

namespace rankfit::testing {
namespace {

void check_rank_count(std::size_t ranks) {
  if (ranks == 0) refuse("a cluster needs at least one rank");
  if (ranks > limits::ranks) refuse("a cluster holds at most {} ranks", limits::ranks);
}

std::vector<int> fill_in_turn(const std::vector<int>& ranks_of_node) {
  std::vector<int> node_of_rank;
  for (int node = 0; const int ranks : ranks_of_node) {
    if (ranks < 1) refuse("node {} needs at least one rank, not {}", node, ranks);
    check_rank_count(node_of_rank.size() + ranks);
    node_of_rank.insert(node_of_rank.end(), ranks, node++);
  }
  return node_of_rank;
}

}  // namespace

Cluster::Cluster(const std::vector<int>& ranks_of_node, ClusterOptions options)
    : Cluster(from_node_map(fill_in_turn(ranks_of_node), std::move(options))) {}

Cluster Cluster::from_node_map(std::vector<int> node_of_rank, ClusterOptions options) {
  check_rank_count(node_of_rank.size());
  Cluster cluster;
  cluster.node_of_rank_ = std::move(node_of_rank);
  cluster.options_ = std::move(options);
  for (const Fault& fault : cluster.options_.faults) {
    if (fault.rank < 0 || fault.rank >= cluster.size()) {
      refuse("a fault names rank {}, but the ranks are 0 to {}", fault.rank, cluster.size() - 1);
    }
  }
  return cluster;
}

void Cluster::run(const std::function<void(Communicator&)>& program) {
  costs_.assign(size(), {});
  run_simulation(node_of_rank_, options_, program, costs_);
}

}  // namespace rankfit::testing
