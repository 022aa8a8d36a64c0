#include "formats/svg/machine_svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "formats/svg/devices.hpp"
#include "formats/svg/links.hpp"
#include "formats/svg/page.hpp"

namespace rankfit {
namespace svg {
namespace {

constexpr int gap = 8;
constexpr int core_size = 25;
constexpr int core_gap = 2;
constexpr int l3_padding = 3;
constexpr int most_columns = 4;
/// Room for two L3s of four cores side by side.
constexpr int narrow_domain = 2 * (4 * (core_size + core_gap) + 2 * l3_padding + 1);

struct Cell {
  int package;
  int domain;
  auto operator<=>(const Cell&) const = default;
};

class Drawing {
 public:
  Drawing(const Topology& topology, std::span<const Placement> ranks, const DrawingMarks& marks)
      : topology_(topology),
        reserved_(marks.reserved),
        holders_(topology, ranks, marks.findings),
        leaves_(leaves_by_domain(topology, holders_)),
        domain_width_(topology.domains().size() > 2 || topology.packages().size() > 2
                          ? narrow_domain
                          : 2 * narrow_domain) {}

  [[nodiscard]] Shape whole() const {
    Shape machine = packages();
    if (!leaves_.back().empty()) {
      machine.add_below(
          panel("Near no single NUMA node", device_tree(leaves_.back(), domain_width_), "#ffffff"),
          gap);
    }
    const int width = std::max(machine.width, 500);
    Shape page = label(title(), width, 20, {15, true});
    page.add_below(machine, gap);
    if (const Shape links = links_panel(topology_, holders_, width); links.height > 0) {
      page.add_below(links, gap);
    }
    page.add_below(legend(width), gap);
    return page;
  }

  [[nodiscard]] std::string title() const {
    const std::string& name = topology_.facts().name;
    if (holders_.all().empty()) return name;
    return fmt::format("{}: {} a node", name, counted(holders_.all().size(), "rank"));
  }

 private:
  [[nodiscard]] Shape core(int index) const {
    const Core& core = topology_.cores()[index];
    const bool allowed = topology_.allowed_cpus().intersects(core.cpus);
    const Holders::Ranks& ranks = holders_.of_core(index);
    const bool reserved = reserved_.intersects(core.cpus);
    Shape shape = box(core_size, core_size,
                      reserved && ranks.empty() ? std::vector{reserved_colour}
                                                : holders_.colours(ranks, "#cfe5fa"),
                      core.efficiency ? core_size / 2 : 3);
    if (reserved) {
      shape.elements +=
          fmt::format("<path d=\"M2 2L{0} {0}M2 {0}L{0} 2\" stroke=\"#d0d7de\"/>\n", core_size - 2);
    }
    if (holders_.any_warned(ranks)) outline(shape, warning_colour);
    shape.add(label(std::to_string(core.cpus.first()), core_size, core_size,
                    {core.cpus.first() < 1000 ? 10 : 8, false, Align::middle}),
              0, 0);
    if (!allowed) shape.elements = fmt::format("<g opacity=\"0.3\">\n{}</g>\n", shape.elements);
    return shape;
  }

  /// The cores of a domain, with a tint behind those that share an L3.
  [[nodiscard]] Shape cores(const std::vector<int>& indexes) const {
    std::vector<Shape> groups;
    for (auto next = indexes.begin(); next != indexes.end();) {
      const int l3 = topology_.cores()[*next].l3;
      std::vector<Shape> members;
      for (; next != indexes.end() && topology_.cores()[*next].l3 == l3; ++next) {
        members.push_back(core(*next));
      }
      const Shape grid = flow(members, domain_width_ - 2 * l3_padding, core_gap);
      Shape& group =
          groups.emplace_back(Shape{grid.width + 2 * l3_padding, grid.height + 2 * l3_padding});
      if (l3 >= 0) {
        group.elements =
            fmt::format("<rect width=\"{}\" height=\"{}\" rx=\"4\" fill=\"#d0d7de\"/>\n",
                        group.width, group.height);
      }
      group.add(grid, l3_padding, l3_padding);
    }
    return flow(groups, domain_width_, 4);
  }

  /// The title also names the nodes that have the same CPUs, and those without CPUs nearest to it.
  [[nodiscard]] std::string domain_title(const NumaDomain& domain) const {
    if (!domain.node) return "In no NUMA node";
    std::vector<int> others;
    for (const NumaNode& node : topology_.facts().numa_nodes) {
      if (node.id != domain.node && (node.cpus == domain.cpus || node.nearest == domain.node)) {
        others.push_back(node.id);
      }
    }
    return fmt::format("NUMA {}{}", *domain.node,
                       others.empty() ? "" : fmt::format(" (and {})", number_ranges(others)));
  }

  /// A NUMA node that spans sockets is drawn in each, and its devices in the first.
  [[nodiscard]] std::map<Cell, Shape> cells() const {
    std::map<Cell, std::vector<int>> members;
    for (int index = 0; const Core& core : topology_.cores()) {
      members[{core.package, core.domain}].push_back(index++);
    }
    std::map<Cell, Shape> cells;
    std::set<int> drawn;
    int tallest = 0;
    for (const auto& [cell, indexes] : members) {
      Shape& content = cells[cell] = cores(indexes);
      if (drawn.insert(cell.domain).second && !leaves_[cell.domain].empty()) {
        content.add_below(device_tree(leaves_[cell.domain], domain_width_), gap);
      }
      tallest = std::max(tallest, content.height);
    }
    for (auto& [cell, content] : cells) content.add({domain_width_, tallest}, 0, 0);
    return cells;
  }

  [[nodiscard]] Shape packages() const {
    std::vector<std::vector<Shape>> domains(topology_.packages().size());
    for (const auto& [cell, content] : cells()) {
      domains[cell.package].push_back(
          panel(domain_title(topology_.domains()[cell.domain]), content, "#ffffff"));
    }
    const int row_width = most_columns * (narrow_domain + 2 * panel_padding + gap);
    std::vector<Shape> panels(domains.size());
    for (std::size_t package = 0; package < domains.size(); ++package) {
      panels[package] = panel(fmt::format("Socket {}", package),
                              flow(domains[package], row_width, gap), "#f0f3f6");
    }
    return flow(panels, row_width + most_columns * 2 * panel_padding, gap);
  }

  [[nodiscard]] std::string key_to_marks() const {
    std::string key;
    if (!holders_.all().empty()) key += " White cores and GPUs are idle.";
    if (!reserved_.empty()) key += " Crossed cores are reserved.";
    if (!topology_.gpus().empty()) key += " A GPU's tab has its ordinal.";
    if (holders_.any_warned(holders_.all())) key += " Red frames mark the ranks with warnings.";
    return std::string(trim(key));
  }

  [[nodiscard]] Shape legend(int width) const {
    std::vector<Shape> chips;
    for (const Placement* rank : holders_.all()) {
      const std::string warnings = holders_.warnings(*rank);
      const std::string text =
          fmt::format("rank {}{}{}", rank->rank, warnings.empty() ? "" : ": ", warnings);
      const int chip_width = std::max(62, text_width(text, {}) + gap);
      chips.push_back(box(chip_width, 20, holders_.colours({rank}, idle_colour)));
      chips.back().add(label(text, chip_width, 20, {11, false, Align::middle}), 0, 0);
      if (!warnings.empty()) outline(chips.back(), warning_colour);
    }
    std::string key = topology_.knows_cores() ? "A square is a core, with its first CPU's number."
                                              : "A square is a CPU.";
    if (!topology_.l3_caches().empty()) key += " Cores on one grey patch share an L3.";
    if (!topology_.facts().efficiency_cpus.empty()) key += " Round ones are efficiency cores.";
    if (topology_.allowed_cpus() != topology_.cpus()) key += " Faint ones are not allowed.";
    Shape shape = flow(chips, width, 4);
    for (const std::string& line : {key, key_to_marks()}) {
      if (!line.empty()) shape.add_below(label(line, text_width(line, {10}), 14, {10}), gap / 2);
    }
    return shape;
  }

  const Topology& topology_;
  CpuSet reserved_;
  Holders holders_;
  std::vector<std::vector<Leaf>> leaves_;
  int domain_width_;
};

}  // namespace
}  // namespace svg

std::string machine_svg(const Topology& topology, std::span<const Placement> ranks,
                        const DrawingMarks& marks) {
  const svg::Drawing drawing(topology, ranks, marks);
  return svg::page(drawing.title(), drawing.whole());
}

}  // namespace rankfit
