#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/order/levels.hpp"
#include "core/order/random.hpp"

namespace rankfit::order {

/// Swaps the ranks at two positions of an arrangement, and tells what a swap would cost.
class Swaps {
 public:
  /// `position_of` is the inverse of `rank_at`, and stays so.
  Swaps(const Traffic& traffic, Levels levels, Arrangement& rank_at, std::vector<int>& position_of)
      : traffic_(traffic), levels_(levels), rank_at_(rank_at), position_of_(position_of) {}

  /// `steps` grows by the edges that are looked at.
  [[nodiscard]] std::int64_t rise(int one, int other, std::int64_t& steps) const {
    const int rank = rank_at_[one];
    const int traded = rank_at_[other];
    const auto edges = std::ssize(traffic_.edges(rank)) + std::ssize(traffic_.edges(traded));
    std::int64_t rise = 0;
    for (const Level& level : levels_) {
      const Range here = level.around(one);
      if (here.contains(other)) break;
      const Range there = level.around(other);
      rise += level.step * (loss(rank, traded, here, there) + loss(traded, rank, there, here));
      steps += edges;
    }
    return rise;
  }

  void swap(int one, int other) {
    std::swap(position_of_[rank_at_[one]], position_of_[rank_at_[other]]);
    std::swap(rank_at_[one], rank_at_[other]);
  }

 private:
  /// The bytes that a rank has with the ranks in `here`, less those with the ranks in `there`.
  /// The rank `traded`, which is in `there`, changes places with it and so stays as far away.
  [[nodiscard]] std::int64_t loss(int rank, int traded, Range here, Range there) const {
    std::int64_t bytes = 0;
    for (const Edge& edge : traffic_.edges(rank)) {
      const int position = position_of_[edge.peer];
      bytes += edge.bytes *
               (static_cast<int>(here.contains(position)) -
                static_cast<int>(there.contains(position)) + static_cast<int>(edge.peer == traded));
    }
    return bytes;
  }

  const Traffic& traffic_;
  Levels levels_;
  Arrangement& rank_at_;
  std::vector<int>& position_of_;
};

/// Draws the rise in cost that Metropolis's rule accepts, from a table of its quantiles.
class AllowedRise {
 public:
  explicit AllowedRise(double temperature) {
    // Libraries differ in the last bit of a logarithm, and an order must not, so it is rounded.
    for (int at = 0; double& rise : quantiles_) {
      const double share = (at++ + 0.5) / static_cast<double>(quantiles_.size());
      rise = -temperature * static_cast<float>(std::log(share));
    }
  }

  double draw(Random& random) const { return quantiles_[random.below(quantiles_.size())]; }

 private:
  std::array<double, 256> quantiles_{};
};

}  // namespace rankfit::order
