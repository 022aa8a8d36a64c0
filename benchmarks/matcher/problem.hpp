#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/matching/matcher.hpp"

namespace rankfit::benchmarks {

enum class Family { aligned, skewed, irregular };

inline constexpr std::array families{Family::aligned, Family::skewed, Family::irregular};

std::string_view name_of(Family family);

/// A node with up to 64 NUMA nodes in two packages, where every rank sees every GPU. The ranks are
/// a multiple of the GPUs.
struct Problem {
  std::vector<std::uint64_t> nodes_of_rank;  ///< a bit for each NUMA node
  std::vector<std::uint64_t> node_of_gpu;
  std::vector<std::uint64_t> package_of_gpu;  ///< the bits of its package's nodes

  [[nodiscard]] int ranks() const { return static_cast<int>(nodes_of_rank.size()); }
  [[nodiscard]] int gpus() const { return static_cast<int>(node_of_gpu.size()); }
  [[nodiscard]] bool is_local(int rank, int gpu) const {
    return (nodes_of_rank[rank] & node_of_gpu[gpu]) != 0;
  }
  /// The pick's costs, with a row for each of these ranks.
  [[nodiscard]] CostTable costs_for(std::span<const int> ranks) const;
};

Problem make_problem(Family family, int ranks, int gpus);

/// Each rank's GPU.
using Assignment = std::vector<int>;

struct Merit {
  bool even = true;
  int local = 0;
  int remote = 0;
};

Merit merit_of(const Problem& problem, const Assignment& assignment);

}  // namespace rankfit::benchmarks
