#include "core/order/tiling.hpp"

#include <algorithm>
#include <map>

namespace rankfit::order {
namespace {

struct Axis {
  int stride = 1;
  int length = 1;
  /// For each width that divides the length, the bytes between slabs of that width.
  std::map<int, std::int64_t> bytes_between;

  [[nodiscard]] int coordinate(int rank) const { return rank / stride % length; }
};

/// A block's width along each axis.
using Tile = std::vector<int>;

/// Along an axis of a grid, at least half of the ranks talk to the rank one stride on.
std::vector<Axis> find_axes(const Traffic& traffic) {
  const int ranks = traffic.ranks();
  std::vector<int> pairs_apart(ranks, 0);
  traffic.for_each_pair([&](int rank, int peer, std::int64_t) { ++pairs_apart[peer - rank]; });
  std::vector<Axis> axes{{}};
  for (int stride = 2; stride <= ranks / 2; ++stride) {
    const int last = axes.back().stride;
    if (ranks % stride != 0 || stride % last != 0 || pairs_apart[stride] < ranks / 2) continue;
    // In a stencil with corners, the rank just before the next row is a peer too.
    const bool is_corner = stride > 2 * last && ranks % (stride + last) == 0 &&
                           pairs_apart[stride + last] > pairs_apart[stride];
    if (is_corner) continue;
    axes.back().length = stride / last;
    axes.push_back({.stride = stride});
  }
  axes.back().length = ranks / axes.back().stride;
  return axes;
}

void measure(const Traffic& traffic, Axis& axis) {
  for (int width = 1; width <= axis.length; ++width) {
    if (axis.length % width == 0) axis.bytes_between[width] = 0;
  }
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    const int one = axis.coordinate(rank);
    const int other = axis.coordinate(peer);
    if (one == other) return;
    for (auto& [width, between] : axis.bytes_between)
      between += one / width != other / width ? bytes : 0;
  });
}

/// Tiles that grow from one rank, each made of whole copies of the one before.
struct Nesting {
  double cost = 0;
  std::vector<Tile> tiles;
};

/// The cheapest way to each tile that is `factor` times as large as one of `smaller`.
std::map<Tile, Nesting> grow(const std::map<Tile, Nesting>& smaller, const std::vector<Axis>& axes,
                             int factor) {
  std::map<Tile, Nesting> larger;
  for (const auto& [tile, nesting] : smaller) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes[axis].length / tile[axis] % factor != 0) continue;
      Tile grown = tile;
      grown[axis] *= factor;
      const auto [known, is_new] = larger.try_emplace(std::move(grown), nesting);
      if (!is_new && nesting.cost < known->second.cost) known->second = nesting;
    }
  }
  return larger;
}

std::vector<Tile> best_tiles(const std::vector<Axis>& axes, Levels levels) {
  std::map<Tile, Nesting> ways{{Tile(axes.size(), 1), {}}};
  int size = 1;
  for (const Level& level : levels) {
    if (!level.is_even()) continue;
    for (int factor = 2; size < level.groups[0].size; ++factor) {
      for (; level.groups[0].size / size % factor == 0; size *= factor)
        ways = grow(ways, axes, factor);
    }
    for (auto& [tile, nesting] : ways) {
      for (std::size_t axis = 0; axis < axes.size(); ++axis)
        nesting.cost += static_cast<double>(level.step * axes[axis].bytes_between.at(tile[axis]));
      nesting.tiles.push_back(tile);
    }
  }
  return std::ranges::min_element(ways, {}, [](const auto& way) { return way.second.cost; })
      ->second.tiles;
}

}  // namespace

bool is_grid(const Traffic& traffic) { return find_axes(traffic).size() > 1; }

std::optional<Arrangement> tile(const Traffic& traffic, Levels levels) {
  std::vector<Axis> axes = find_axes(traffic);
  if (axes.size() < 2) return std::nullopt;
  for (Axis& axis : axes) measure(traffic, axis);
  std::vector<Tile> tiles = best_tiles(axes, levels);
  if (tiles.empty()) return std::nullopt;
  tiles.emplace_back();
  for (const Axis& axis : axes) tiles.back().push_back(axis.length);

  // Each tile is the one before it, repeated along one axis after another.
  Arrangement rank_at{0};
  Tile filled(axes.size(), 1);
  for (const Tile& next : tiles) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const std::size_t block = rank_at.size();
      for (int offset = filled[axis]; offset < next[axis]; offset += filled[axis]) {
        for (std::size_t at = 0; at < block; ++at)
          rank_at.push_back(rank_at[at] + offset * axes[axis].stride);
      }
    }
    filled = next;
  }
  return rank_at;
}

}  // namespace rankfit::order
