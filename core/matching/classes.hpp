#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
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
  int bits = 6;
  std::vector<int> table(std::size_t{1} << bits, -1);  // open addressing, at most a quarter full
  const auto slot_of = [&](int item) -> int& {
    std::size_t at = hash_in(0, hash(item)) >> (64 - bits);
    while (table[at] >= 0 && !alike(classes.first[table[at]], item))
      at = (at + 1) & (table.size() - 1);
    return table[at];
  };
  // Launchers number ranks in blocks, so each run of alike neighbours is looked up only once.
  for (int item = 0; item < items;) {
    int& slot = slot_of(item);
    if (slot < 0) {
      slot = classes.count();
      classes.first.push_back(item);
      classes.size.push_back(0);
    }
    const int found = slot;
    const int start = item++;
    while (item < items && alike(start, item)) ++item;
    std::fill(classes.of.begin() + start, classes.of.begin() + item, found);
    classes.size[found] += item - start;

    if (4 * classes.first.size() > table.size()) {
      table.assign(std::size_t{1} << (bits += 2), -1);
      for (int known = 0; known < classes.count(); ++known) slot_of(classes.first[known]) = known;
    }
  }
  return classes;
}

}  // namespace rankfit
