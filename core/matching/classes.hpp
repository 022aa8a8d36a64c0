#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <unordered_set>
#include <vector>

namespace rankfit {

/// Items 0 to n-1, sorted into classes of those that are alike. Classes are numbered in the order
/// of their first members.
struct Classes {
  std::vector<int> of;     ///< each item's class
  std::vector<int> first;  ///< each class's first item
  std::vector<int> size;

  [[nodiscard]] int count() const { return static_cast<int>(first.size()); }
};

constexpr std::uint64_t hash_in(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ (hash >> 29) ^ value) * 0x9e3779b97f4a7c15U;
}

inline std::uint64_t hash_of(std::span<const int> values) {
  std::uint64_t hash = values.size();
  for (const int value : values) hash = hash_in(hash, value);
  return hash;
}

/// Takes linear time. Items that are `alike(i, j)` must have the same `hash(i)`.
template <class Hash, class Alike>
Classes classify(int items, Hash hash, Alike alike) {
  Classes classes;
  classes.of.resize(items);
  classes.first.reserve(16);
  classes.size.reserve(16);
  // The first item of each class. Its nodes come from the stack while the classes are few.
  std::array<std::byte, 4096> stack;
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
  std::pmr::unordered_set<int, Hash, Alike> firsts(std::min(items, 1024), hash, alike, &memory);
  // Launchers number ranks in blocks, so each run of alike neighbours is looked up only once.
  for (int item = 0; item < items;) {
    const auto [first, is_new] = firsts.insert(item);
    const int found = is_new ? classes.count() : classes.of[*first];
    if (is_new) {
      classes.first.push_back(item);
      classes.size.push_back(0);
    }
    const int start = item++;
    while (item < items && alike(start, item)) ++item;
    std::fill(classes.of.begin() + start, classes.of.begin() + item, found);
    classes.size[found] += item - start;
  }
  return classes;
}

}  // namespace rankfit
