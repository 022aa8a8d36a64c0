#include "formats/svg/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace rankfit::svg {
namespace {

constexpr int row_height = 22;
constexpr int row_gap = 4;

std::string rank_numbers(const Holders::Ranks& ranks) {
  std::vector<int> numbers;
  for (const Placement* rank : ranks) numbers.push_back(rank->rank);
  if (numbers.empty()) return {};
  return (numbers.size() == 1 ? "rank " : "ranks ") + number_ranges(numbers);
}

std::string nic_detail(const Nic& nic) {
  if (!nic.usable()) return "down";
  if (nic.megabits() == 0) return std::string(to_string(nic.fabric));
  return fmt::format("{} {:g}G", to_string(nic.fabric), nic.megabits() / 1000.0);
}

/// "NVIDIA A100-SXM4-40GB" is cut to "A100", the word with a letter and a digit.
std::string short_model(const Gpu& gpu) {
  for (const std::string_view word : split(gpu.name, ' ')) {
    if (word.find_first_of("0123456789") == word.npos || parse_integer(word)) continue;
    return std::string(word.substr(0, word.find_first_of("-]")));
  }
  return std::string(to_string(gpu.vendor));
}

/// Writes the name from `start` on, and the detail at the right.
void add_device_texts(Shape& row, const Leaf& leaf, int start, int inset) {
  const Font name_font{11, leaf.gpu};
  const int room = row.width - start - inset;
  const int name_width = std::min(room, text_width(leaf.name, name_font));
  row.add(label(leaf.name, name_width, row_height, name_font), start, 0);
  if (const int rest = room - name_width - 4; rest > 0 && !leaf.detail.empty()) {
    row.add(label(leaf.detail, rest, row_height, {10, false, Align::end}), row.width - inset - rest,
            0);
  }
}

/// A filled box, with the ordinal on a dark tab.
Shape gpu_row(const Leaf& leaf, int width) {
  constexpr int tab = 18;
  Shape row = box(width, row_height, leaf.colours);
  if (leaf.ordinal) {
    row.elements += fmt::format(
        "<g class=\"ordinal\"><path d=\"M0 0h{}v{}H0z\"/>\n<g fill=\"#ffffff\">{}</g></g>\n", tab,
        row_height,
        label(std::to_string(*leaf.ordinal), tab, row_height,
              {*leaf.ordinal < 100 ? 11 : 9, true, Align::middle})
            .elements);
  }
  add_device_texts(row, leaf, (leaf.ordinal ? tab : 0) + 4, 4);
  if (leaf.warned) outline(row, warning_colour);
  return row;
}

/// A white tag with pointed ends, whatever its holders. They are the dots on it.
Shape nic_row(const Leaf& leaf, int width) {
  constexpr int point = row_height / 2;
  constexpr std::size_t most_dots = 6;
  Shape row{width, row_height,
            fmt::format("<path d=\"M0 {0}L{0} 0H{1}L{2} {0}L{1} {3}H{0}z\" fill=\"#ffffff\" "
                        "stroke=\"#57606a\"/>\n",
                        point, width - point, width, row_height)};
  int x = point + 3;
  for (std::size_t dot = 0; dot < std::min(leaf.colours.size(), most_dots); ++dot, x += 7) {
    row.elements +=
        fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"5\" fill=\"{}\" stroke=\"#8c959f\"/>\n", x,
                    point, leaf.colours[dot]);
  }
  add_device_texts(row, leaf, x + 2, point);
  return row;
}

Shape device_row(const Leaf& leaf, int width) {
  return leaf.gpu ? gpu_row(leaf, width) : nic_row(leaf, width);
}

/// As its first holder counts. A GPU without one has its index, unless the ranks count otherwise.
std::optional<int> ordinal_of(const Topology& topology, const Holders& holders, const GpuId& id) {
  const auto index_of = [&](const GpuId& gpu) {
    return static_cast<int>(std::ranges::find(topology.gpus(), gpu, &Gpu::id) -
                            topology.gpus().begin());
  };
  bool by_index = index_of(id) < std::ssize(topology.gpus());
  for (const Placement* rank : holders.all()) {
    for (const PlacedGpu& gpu : rank->gpus) {
      if (gpu.id == id) return gpu.ordinal;
      by_index = by_index && gpu.ordinal == index_of(gpu.id);
    }
  }
  return by_index ? std::optional(index_of(id)) : std::nullopt;
}

/// The bridge `depth` steps below the root port. The port that a device is plugged into does not
/// count, because the functions of one card share it without any switch.
std::optional<PciAddress> bridge_at(const Leaf& leaf, std::size_t depth) {
  const std::vector<PciHop>& chain = leaf.location->chain;
  if (depth + 2 >= chain.size()) return std::nullopt;
  return chain[chain.size() - 1 - depth].address;
}

Shape branches(const std::vector<Leaf>& leaves, int width, std::size_t depth);

/// The devices under one bridge. The bridge is drawn only if their routes divide there.
Shape branch(const std::vector<Leaf>& leaves, int width, std::size_t depth) {
  const auto next = bridge_at(leaves.front(), depth + 1);
  const bool parts = std::ranges::any_of(leaves, [&](const Leaf& leaf) {
    const bool same_device = leaf.location->address() == leaves.front().location->address();
    return !same_device && (!next || bridge_at(leaf, depth + 1) != next);
  });
  constexpr int padding = 5;
  constexpr int title_height = 16;
  constexpr int narrowest = 120;
  if (!parts || width < narrowest) return branches(leaves, width, depth + 1);
  const Shape inside = branches(leaves, width - 2 * padding, depth + 1);
  Shape frame = box(width, title_height + inside.height + padding,
                    std::array<std::string_view, 1>{"#f6f8fa"});
  const bool nested = std::ranges::any_of(
      leaves, [&](const Leaf& leaf) { return bridge_at(leaf, depth + 2).has_value(); });
  frame.add(label(nested ? "PCIe switches" : "PCIe switch", inside.width, title_height, {9}),
            padding, 0);
  frame.add(inside, padding, title_height);
  return frame;
}

Shape branches(const std::vector<Leaf>& leaves, int width, std::size_t depth) {
  Shape rows;
  for (auto first = leaves.begin(); first != leaves.end();) {
    const auto bridge = bridge_at(*first, depth);
    const auto last = std::find_if(first + 1, leaves.end(), [&](const Leaf& leaf) {
      return !bridge || bridge_at(leaf, depth) != bridge;
    });
    rows.add_below(bridge ? branch({first, last}, width, depth) : device_row(*first, width),
                   row_gap);
    first = last;
  }
  return rows;
}

}  // namespace

std::vector<std::vector<Leaf>> leaves_by_domain(const Topology& topology, const Holders& holders) {
  const std::vector<NumaDomain>& domains = topology.domains();
  std::vector<std::vector<Leaf>> leaves(domains.size() + 1);
  const auto add = [&](const GpuId& id, Leaf leaf, std::string_view plain) {
    const Holders::Ranks ranks = holders.of_device(id);
    leaf.colours = holders.colours(ranks, plain);
    leaf.warned = holders.any_warned(ranks);
    if (leaf.gpu) leaf.ordinal = ordinal_of(topology, holders, id);
    if (!ranks.empty()) leaf.detail = rank_numbers(ranks);
    const auto home = std::ranges::find(domains, leaf.location->local_cpus, &NumaDomain::cpus);
    leaves[home - domains.begin()].push_back(std::move(leaf));
  };
  for (const Gpu& gpu : topology.facts().gpus) {
    add(gpu.id, {&gpu.location, true, "GPU " + to_string(gpu.id), short_model(gpu)}, "#b4e6b0");
  }
  for (const Nic& nic : topology.nics()) {
    add({nic.location.address()}, {&nic.location, false, "NIC " + nic.name, nic_detail(nic)},
        nic.usable() ? "#ffdfa8" : idle_colour);
  }
  return leaves;
}

Shape device_tree(const std::vector<Leaf>& leaves, int width) {
  using Route = std::vector<PciAddress>;  // from the root port down
  std::multimap<Route, const Leaf*> by_route;
  for (const Leaf& leaf : leaves) {
    Route route(leaf.location->chain.size());
    std::ranges::transform(leaf.location->chain, route.rbegin(), &PciHop::address);
    by_route.emplace(std::move(route), &leaf);
  }
  std::vector<Leaf> depth_first;
  depth_first.reserve(leaves.size());
  for (const auto& [route, leaf] : by_route) depth_first.push_back(*leaf);
  return branches(depth_first, width, 0);
}

}  // namespace rankfit::svg
