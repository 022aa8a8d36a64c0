#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "core/order/byte_amount.hpp"
#include "formats/order/order_output.hpp"
#include "formats/svg/colours.hpp"
#include "formats/svg/page.hpp"

namespace rankfit::order {
namespace {

constexpr int node_width = 26;
constexpr int node_height = 20;
constexpr int node_gap = 3;
constexpr int page_width = 1000;

/// The number that colours each node.
struct NodeColouring {
  std::vector<int> number_of;
  std::string meaning;
  std::span<const NodeGroup> kept;
};

/// By the largest groups that are to stay together, else by pipeline stage, else by node rank.
NodeColouring colouring_of(const NodeJob& job) {
  NodeColouring colouring{identity(job.nodes()), "node rank"};
  for (std::size_t index = 0; const MeshAxis& axis : job.mesh.axes) {
    const std::vector<NodeGroup>& groups = job.traffic.groups[index++];
    if (groups.empty()) continue;
    if (axis.is_kept &&
        (colouring.kept.empty() || groups[0].nodes.size() > colouring.kept[0].nodes.size())) {
      for (int number = 0; const NodeGroup& group : groups) {
        for (const int node : group.nodes) colouring.number_of[node] = number;
        ++number;
      }
      colouring.meaning = axis.name + " group";
      colouring.kept = groups;
    } else if (axis.exchange() == Exchange::chain && colouring.kept.empty()) {
      for (int node = 0; node < job.nodes(); ++node)
        colouring.number_of[node] = node * job.ranks_per_node / axis.stride % axis.size;
      colouring.meaning = "pipeline stage";
    }
  }
  return colouring;
}

class NodesDrawing {
 public:
  NodesDrawing(const NodeJob& job, const NodeOrder& order)
      : job_(job), colouring_(colouring_of(job)) {
    std::set<Address> used;
    for (int node = 0; node < job.nodes(); ++node)
      used.insert({address_of(node), address_of(order.host_of[node])});
    for (int host = 0; host < job.hosts.size(); ++host) {
      if (const Address address = address_of(host); used.contains(address))
        domains_[address].push_back(host);
    }
    for (const auto& domain : domains_) {
      // Names often differ only at their end, so a panel is as wide as its name.
      const int hosts = static_cast<int>(domain.second.size());
      const int letters = job.hosts.levels() > 0
                              ? static_cast<int>(job.hosts.domain_name(domain.second[0]).size())
                              : 0;
      while (columns_ < 16 && (columns_ * columns_ < hosts || 3 * columns_ < letters)) ++columns_;
    }
  }

  [[nodiscard]] svg::Shape drawn(std::string_view when, const std::vector<int>& host_of,
                                 const NodeLoad& load) const {
    std::vector<int> node_on(job_.hosts.size(), -1);
    for (int node = 0; const int host : host_of) node_on[host] = node++;
    std::vector<bool> is_split(job_.nodes(), false);
    for (const NodeGroup& group : colouring_.kept) {
      const auto is_away = [&](int node) {
        return job_.hosts.meeting_level(host_of[node], host_of[group.nodes[0]]) > 0;
      };
      if (std::ranges::none_of(group.nodes, is_away)) continue;
      for (const int node : group.nodes) is_split[node] = true;
    }
    std::vector<svg::Shape> panels;
    for (auto [address, hosts] : domains_) {
      std::ranges::stable_sort(hosts, {},
                               [&](int host) { return static_cast<unsigned>(node_on[host]); });
      svg::Shape grid{.width = columns_ * (node_width + node_gap) - node_gap};
      for (int at = 0; const int host : hosts) {
        grid.add(host_drawn(host, node_on[host], node_on[host] >= 0 && is_split[node_on[host]]),
                 at % columns_ * (node_width + node_gap), at / columns_ * (node_height + node_gap));
        ++at;
      }
      panels.push_back(svg::panel(address.empty() ? "all hosts" : job_.hosts.domain_name(hosts[0]),
                                  grid, "#f6f8fa"));
    }
    svg::Shape shape = svg::label(heading(when, load), page_width, 24, {14, true});
    shape.add_below(svg::flow(panels, page_width, 8), 4);
    return shape;
  }

  [[nodiscard]] svg::Shape legend() const {
    return svg::label(
        fmt::format("Each box is a host, with its {}. White hosts are left out.{}",
                    colouring_.meaning,
                    colouring_.kept.empty() ? "" : " A red outline marks a group that is split."),
        page_width, 16);
  }

 private:
  using Address = std::vector<int>;  // the switches above a host, so that neighbours sort together

  [[nodiscard]] Address address_of(int host) const {
    Address address;
    for (int level = job_.hosts.levels() - 1; level >= 0; --level)
      address.push_back(job_.hosts.switch_at(level, host));
    return address;
  }

  [[nodiscard]] std::string heading(std::string_view when, const NodeLoad& load) const {
    std::string text =
        fmt::format("{}: {} between {}", when,
                    byte_amount(load.load.inter_node_bytes - load.bytes_meeting_at[0]),
                    job_.hosts.level_noun(0, true));
    if (!colouring_.kept.empty()) text += fmt::format(", {} split", counted(load.split, "group"));
    return text;
  }

  [[nodiscard]] svg::Shape host_drawn(int host, int node, bool is_split) const {
    const std::string_view colour =
        node < 0 ? svg::idle_colour
                 : svg::palette[colouring_.number_of[node] % svg::palette.size()];
    svg::Shape shape = svg::box(node_width, node_height, std::array{colour});
    std::string tip = svg::escaped(job_.hosts.names()[host]);
    if (node >= 0) {
      shape.add(svg::label(std::to_string(colouring_.number_of[node]), node_width, node_height,
                           {10, false, svg::Align::middle}),
                0, 0);
      tip += fmt::format(", node rank {}", node);
    }
    if (is_split) svg::outline(shape, svg::warning_colour);
    shape.elements = fmt::format("<g><title>{}</title>\n{}</g>\n", tip, shape.elements);
    return shape;
  }

  const NodeJob& job_;
  NodeColouring colouring_;
  std::map<Address, std::vector<int>> domains_;  // those that either order uses, with their hosts
  int columns_ = 4;
};

}  // namespace

std::string order_svg(const NodeJob& job, const NodeOrder& order) {
  const NodesDrawing nodes(job, order);
  svg::Shape drawing = nodes.drawn("Before", identity(job.nodes()), order.before);
  drawing.add_below(nodes.drawn("After", order.host_of, order.after), 12);
  drawing.add_below(nodes.legend(), 10);
  return svg::page(fmt::format("The order of {}", counted(job.nodes(), "node")), drawing);
}

}  // namespace rankfit::order
