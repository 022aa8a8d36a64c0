#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "core/order/byte_amount.hpp"
#include "formats/order/order_output.hpp"
#include "formats/svg/page.hpp"

namespace rankfit::order {
namespace {

constexpr int map_side = 384;
constexpr int most_cells = 128;
constexpr std::string_view inside_colour = "#0969da";
constexpr std::string_view between_colour = "#d1242f";

/// Bytes between slots, in square cells of one or more slots.
struct HeatMap {
  struct Cell {
    std::int64_t inside = 0;
    std::int64_t between = 0;  ///< nodes

    [[nodiscard]] std::int64_t bytes() const { return inside + between; }
  };

  HeatMap(const Traffic& traffic, const SlotTree& tree, const std::vector<int>& slot_of)
      : slots_a_cell((tree.size() - 1) / most_cells + 1),
        side((tree.size() - 1) / slots_a_cell + 1),
        cells(static_cast<std::size_t>(side) * side) {
    const std::vector<int> position_of = inverse(tree.slot_at());
    traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
      const auto [one, other] = std::minmax(position_of[slot_of[rank]], position_of[slot_of[peer]]);
      Cell& cell = cells[one / slots_a_cell * side + other / slots_a_cell];
      (tree.nodes().around(one).contains(other) ? cell.inside : cell.between) += bytes;
    });
  }

  int slots_a_cell;
  int side;
  std::vector<Cell> cells;  // on and above the diagonal
};

svg::Shape drawn(const HeatMap& map, const SlotTree& tree, std::int64_t most_bytes) {
  std::string cells;
  for (int row = 0; row < map.side; ++row) {
    for (int column = 0; column < map.side; ++column) {
      const HeatMap::Cell& cell =
          map.cells[std::min(row, column) * map.side + std::max(row, column)];
      if (cell.bytes() == 0) continue;
      // A square root keeps light traffic visible beside heavy.
      const double fraction = static_cast<double>(cell.bytes()) / static_cast<double>(most_bytes);
      cells += fmt::format(
          "<rect x=\"{}\" y=\"{}\" width=\"1\" height=\"1\" fill=\"{}\" opacity=\"{:.2f}\"/>\n",
          column, row, cell.between > cell.inside ? between_colour : inside_colour,
          0.08 + 0.92 * std::sqrt(fraction));
    }
  }
  const double scale = static_cast<double>(map_side) / map.side;
  svg::Shape shape = svg::box(map_side, map_side, std::array<std::string_view, 1>{"#ffffff"}, 0);
  shape.elements += fmt::format(
      "<g transform=\"scale({:.5g})\" shape-rendering=\"crispEdges\">\n{}</g>\n", scale, cells);
  constexpr int most_outlines = 64;
  for (const Range node : tree.nodes().groups) {
    if (tree.nodes().count() > most_outlines) break;
    shape.elements += fmt::format(
        "<rect x=\"{0:.5g}\" y=\"{0:.5g}\" width=\"{1:.5g}\" height=\"{1:.5g}\" fill=\"none\" "
        "stroke=\"#57606a\"/>\n",
        scale * node.first / map.slots_a_cell, scale * node.size / map.slots_a_cell);
  }
  return shape;
}

svg::Shape legend(int slots_a_cell) {
  svg::Shape shape;
  const auto add_key = [&](std::string_view colour, std::string_view words) {
    shape.add(svg::box(12, 12, std::array{colour}, 0), shape.width, 2);
    shape.add(svg::label(words, 110, 16), shape.width + 6, 0);
  };
  add_key(inside_colour, "inside a node");
  add_key(between_colour, "between nodes");
  const std::string words =
      fmt::format("A row or column is {}, node by node. Darker cells have more bytes.",
                  counted(slots_a_cell, "slot"));
  shape.add(svg::label(words, 520, 16), shape.width, 0);
  return shape;
}

}  // namespace

std::string order_svg(const Traffic& traffic, const SlotTree& tree, const Order& order) {
  const HeatMap before(traffic, tree, identity(tree.size()));
  const HeatMap after(traffic, tree, order.slot_of);
  std::int64_t most_bytes = 0;
  for (const HeatMap* map : {&before, &after}) {
    for (const HeatMap::Cell& cell : map->cells) most_bytes = std::max(most_bytes, cell.bytes());
  }
  const auto panel = [&](std::string_view name, const HeatMap& map, const Load& load) {
    return svg::panel(fmt::format("{}: {} between nodes", name, byte_amount(load.inter_node_bytes)),
                      drawn(map, tree, most_bytes), "#f6f8fa");
  };
  constexpr int gap = 12;
  svg::Shape drawing = panel("Before", before, order.before);
  drawing.add(panel("After", after, order.after), drawing.width + gap, 0);
  drawing.add_below(legend(before.slots_a_cell), gap);
  return svg::page(fmt::format("The traffic of {} on {}", counted(tree.size(), "rank"),
                               counted(tree.nodes().count(), "node")),
                   drawing);
}

}  // namespace rankfit::order
