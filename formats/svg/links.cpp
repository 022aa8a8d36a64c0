#include "formats/svg/links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "formats/documents/topo_links.hpp"

namespace rankfit::svg {
namespace {

constexpr int link_box_height = 22;
constexpr int link_box_gap = 8;
constexpr std::array link_colours{"#1a7f37", "#0969da", "#bc4c00", "#8250df", "#57606a"};

/// A box for each GPU device, in PCI order.
struct DeviceBoxes {
  std::vector<Shape> shapes;
  std::vector<int> of_gpu;  ///< the box of each of Topology::gpus()
  int width = 0;            ///< of each box
};

DeviceBoxes device_boxes(const Topology& topology, const Holders& holders, int row_width) {
  DeviceBoxes boxes;
  std::map<PciAddress, Holders::Ranks> ranks;
  for (const Gpu& gpu : topology.gpus()) {
    Holders::Ranks& all = ranks[gpu.id.pci];
    for (const Placement* rank : holders.of_device(gpu.id)) {
      if (std::ranges::count(all, rank) == 0) all.push_back(rank);
    }
    boxes.of_gpu.push_back(static_cast<int>(ranks.size()) - 1);
  }
  const int count = static_cast<int>(ranks.size());
  boxes.width = std::clamp((row_width + link_box_gap) / count - link_box_gap, 50, 130);
  const bool one_domain = ranks.begin()->first.domain == ranks.rbegin()->first.domain;
  for (const auto& [address, its_ranks] : ranks) {
    const std::string full = to_string(address);
    const std::string name = one_domain ? full.substr(full.find(':') + 1) : full;
    const int inset = std::max(0, (boxes.width - text_width(name, {10})) / 2);
    boxes.shapes.push_back(
        box(boxes.width, link_box_height, holders.colours(its_ranks, "#b4e6b0")));
    boxes.shapes.back().add(label(name, boxes.width - inset, link_box_height, {10}), inset, 0);
  }
  return boxes;
}

std::string stroke(const std::string& path, std::string_view colour, int thickness) {
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"/>\n", path,
                     colour, thickness);
}

/// Every pair is linked alike, so all the boxes stand on one bar.
Shape links_as_bar(const DeviceBoxes& boxes, const LinkGroup& group, int width) {
  Shape shape = flow(boxes.shapes, width, link_box_gap);
  const std::string text = to_string(group) + " one way between every two devices";
  const int bar_width = std::max(shape.width, text_width(text, {}) + 2 * link_box_gap);
  Shape bar = box(bar_width, link_box_height, std::array<std::string_view, 1>{"#dafbe1"});
  bar.add(label(text, bar_width - link_box_gap, link_box_height), link_box_gap, 0);
  for (int x = boxes.width / 2; x < shape.width; x += boxes.width + link_box_gap) {
    shape.elements +=
        stroke(fmt::format("M{} {}v{}", x, shape.height, link_box_gap), link_colours.front(), 3);
  }
  shape.add_below(bar, link_box_gap);
  return shape;
}

/// The boxes in a row, with an arc under each linked pair. A faster link is drawn thicker.
Shape links_as_arcs(const DeviceBoxes& boxes, const std::vector<LinkGroup>& groups, int width) {
  const int pitch = boxes.width + link_box_gap;
  Shape shape = flow(boxes.shapes, pitch * static_cast<int>(boxes.shapes.size()), link_box_gap);
  std::vector<Shape> legend;
  for (const LinkGroup& group : groups) {
    const char* const colour = link_colours[std::min(legend.size(), link_colours.size() - 1)];
    const int thickness = 1 + group.mbps / std::max(1, groups.front().mbps / 4);
    std::set<std::pair<int, int>> pairs;
    for (const auto& [from, to] : group.pairs) pairs.emplace(boxes.of_gpu[from], boxes.of_gpu[to]);
    for (const auto& [from, to] : pairs) {
      // A longer arc is deeper and starts further out, so that no two arcs share an end.
      const int outwards =
          (to - from) * (boxes.width - 12) / 2 / static_cast<int>(boxes.shapes.size());
      const int left = from * pitch + boxes.width - 6 - outwards;
      const int right = to * pitch + 6 + outwards;
      const int depth = 18 * (to - from);
      shape.elements += stroke(fmt::format("M{0} {1}C{0} {2} {3} {2} {3} {1}", left,
                                           link_box_height, link_box_height + depth * 4 / 3, right),
                               colour, thickness);
      shape.height = std::max(shape.height, link_box_height + depth + thickness);
    }
    const std::string text = to_string(group) + " one way";
    Shape& entry = legend.emplace_back(Shape{24, 14, stroke("M0 7h24", colour, thickness)});
    entry.add(label(text, text_width(text, {10}), 14, {10}), 30, 0);
  }
  shape.add_below(flow(legend, width, 2 * link_box_gap), link_box_gap);
  return shape;
}

}  // namespace

Shape links_panel(const Topology& topology, const Holders& holders, int width) {
  std::vector<LinkGroup> groups = link_groups(topology);
  std::erase_if(groups, [](const LinkGroup& group) { return group.kind == LinkKind::on_device; });
  if (groups.empty()) return {};
  const int inner = width - 2 * panel_padding;
  const DeviceBoxes boxes = device_boxes(topology, holders, inner);
  Shape content = groups.front().complete ? links_as_bar(boxes, groups.front(), inner)
                                          : links_as_arcs(boxes, groups, inner);
  content.width = std::max(content.width, inner);
  return panel("Links between GPUs", content, "#ffffff");
}

}  // namespace rankfit::svg
