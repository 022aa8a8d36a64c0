#include "core/order/levels.hpp"

#include <algorithm>
#include <numeric>

namespace rankfit::order {

void Level::add_group(int size) {
  const int group = count();
  groups.push_back({static_cast<int>(group_of.size()), size});
  group_of.insert(group_of.end(), size, group);
}

std::span<const Range> Level::within(Range range) const {
  const int first = group_of[range.first];
  return std::span(groups).subspan(first, group_of[range.end() - 1] + 1 - first);
}

bool Level::is_even() const {
  return std::ranges::all_of(groups, [&](Range group) { return group.size == groups[0].size; });
}

std::vector<int> identity(int size) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<int> inverse(std::span<const int> permutation) {
  std::vector<int> back(permutation.size());
  for (int at = 0; const int item : permutation) back[item] = at++;
  return back;
}

std::vector<int> translated(std::vector<int> items, std::span<const int> table) {
  for (int& item : items) item = table[item];
  return items;
}

std::vector<int> groups_of_ranks(const Level& level, const Arrangement& rank_at) {
  std::vector<int> group(rank_at.size());
  for (int position = 0; const int rank : rank_at) group[rank] = level.group_of[position++];
  return group;
}

Arrangement with_groups_moved(const Level& level, const Arrangement& rank_at,
                              const Arrangement& group_at) {
  Arrangement moved;
  moved.reserve(rank_at.size());
  for (const int group : group_at) {
    const auto ranks = level.groups[group].of(rank_at);
    moved.insert(moved.end(), ranks.begin(), ranks.end());
  }
  return moved;
}

std::int64_t cost_of(const Traffic& traffic, Levels levels, const Arrangement& rank_at) {
  std::int64_t cost = 0;
  for (const Level& level : levels) {
    const std::vector<int> group = groups_of_ranks(level, rank_at);
    traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
      if (group[rank] != group[peer]) cost += bytes * level.step;
    });
  }
  return cost;
}

std::vector<std::int64_t> bytes_leaving(const Traffic& traffic, const Level& level,
                                        const Arrangement& rank_at) {
  const std::vector<int> group = groups_of_ranks(level, rank_at);
  std::vector<std::int64_t> leaving(level.count(), 0);
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    if (group[rank] == group[peer]) return;
    leaving[group[rank]] += bytes;
    leaving[group[peer]] += bytes;
  });
  return leaving;
}

}  // namespace rankfit::order
