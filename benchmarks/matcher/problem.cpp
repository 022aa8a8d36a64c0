#include "benchmarks/matcher/problem.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "core/node/costs.hpp"

namespace rankfit::benchmarks {

std::string_view name_of(Family family) {
  if (family == Family::aligned) return "aligned";
  return family == Family::skewed ? "skewed" : "irregular";
}

CostTable Problem::costs_for(std::span<const int> ranks) const {
  CostTable costs(static_cast<int>(ranks.size()), gpus());
  for (int group = 0; group < costs.groups(); ++group) {
    const std::uint64_t nodes = nodes_of_rank[ranks[group]];
    const std::span<int> row = costs.row(group);
    for (std::size_t gpu = 0; gpu < row.size(); ++gpu) {
      const int far =
          cost_of((nodes & package_of_gpu[gpu]) != 0 ? Distance::package : Distance::remote);
      row[gpu] = (nodes & node_of_gpu[gpu]) != 0 ? cost_of(Distance::local) : far;
    }
  }
  return costs;
}

Problem make_problem(Family family, int ranks, int gpus) {
  const int nodes = std::min(gpus, 64);
  const std::uint64_t first_package = (std::uint64_t{1} << nodes / 2) - 1;
  Problem problem;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    const int node = gpu * nodes / gpus | (family == Family::skewed ? 1 : 0);
    problem.node_of_gpu.push_back(std::uint64_t{1} << node);
    problem.package_of_gpu.push_back(node < nodes / 2 ? first_package : ~first_package);
  }
  std::mt19937 random(ranks + gpus);
  for (int rank = 0; rank < ranks; ++rank) {
    const double position = static_cast<double>(rank) / ranks;
    std::uint64_t bits = 0;
    if (family == Family::irregular) {
      for (const int wanted = 2 + static_cast<int>(random() % 2); std::popcount(bits) < wanted;)
        bits |= std::uint64_t{1} << random() % nodes;
    } else {
      bits = std::uint64_t{1} << static_cast<int>(nodes * position *
                                                  (family == Family::skewed ? position : 1));
    }
    problem.nodes_of_rank.push_back(bits);
  }
  return problem;
}

Merit merit_of(const Problem& problem, const Assignment& assignment) {
  Merit merit;
  std::vector<int> loads(problem.gpus(), 0);
  for (int rank = 0; rank < problem.ranks(); ++rank) {
    const int gpu = assignment.at(rank);
    merit.even = ++loads.at(gpu) <= problem.ranks() / problem.gpus() && merit.even;
    merit.local += problem.is_local(rank, gpu) ? 1 : 0;
    merit.remote += (problem.nodes_of_rank[rank] & problem.package_of_gpu[gpu]) == 0 ? 1 : 0;
  }
  return merit;
}

}  // namespace rankfit::benchmarks
