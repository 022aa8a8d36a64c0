#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace rankfit::order {

/// SplitMix64. The standard's distributions and shuffle differ between libraries, and an order
/// must not.
class Random {
 public:
  Random() = default;
  /// Numbers of their own for one of several tasks, which then do not depend on when it runs.
  Random(std::uint64_t seed, int task) : state_(seed + static_cast<std::uint64_t>(task)) {
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t word = state_ += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
  }

  int below(std::size_t count) { return static_cast<int>((next() >> 32) * count >> 32); }

  void shuffle(std::span<int> items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace rankfit::order
