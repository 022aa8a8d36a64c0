#include "benchmarks/matcher/plot.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace rankfit::benchmarks {
namespace {

constexpr int left_margin = 60;
constexpr int top_margin = 30;
constexpr int panel_width = 250;
constexpr int panel_pitch = panel_width + 45;
constexpr int panel_height = 280;
constexpr std::array colours{"#d55e00", "#0072b2", "#56b4e9", "#009e73", "#777777"};
constexpr std::array decades{"100 ns", "1 µs",   "10 µs", "100 µs", "1 ms",
                             "10 ms",  "100 ms", "1 s",   "10 s"};

double x_of(int ranks) { return (std::log2(ranks) - 3) / 13 * panel_width; }
double y_of(double seconds) {
  return (1 - std::log10(seconds)) / (decades.size() - 1) * panel_height;
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     text);
}

std::string draw_panel(const Panel& panel, bool with_times) {
  std::string svg = label(panel_width / 2.0, -12, "middle", panel.title);
  for (int decade = 0; decade < std::ssize(decades); ++decade) {
    const double y = y_of(std::pow(10, decade - 7));
    svg += fmt::format("<path d='M0 {:.0f}h{}' stroke='#ddd'/>\n", y, panel_width);
    if (with_times) svg += label(-8, y + 4, "end", decades[decade]);
  }
  for (const int ranks : {8, 64, 1024, 4096, 65536}) {
    svg += fmt::format("<path d='M{:.0f} 0v{}' stroke='#ddd'/>\n", x_of(ranks), panel_height);
    svg += label(x_of(ranks), panel_height + 16, "middle", std::to_string(ranks));
  }
  svg += label(panel_width / 2.0, panel_height + 34, "middle", "ranks");
  for (std::size_t curve = panel.curves.size(); curve-- > 0;) {
    std::string points;
    for (const auto& [ranks, seconds] : panel.curves[curve].seconds_by_ranks)
      points += fmt::format("{:.0f},{:.0f} ", x_of(ranks), y_of(seconds));
    svg += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='{}'/>\n",
                       points, colours.at(curve), curve == 0 ? 3 : 1.5);
  }
  return svg;
}

}  // namespace

std::string plot(const std::vector<Panel>& panels) {
  const int legend = top_margin + panel_height + 60;
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
      "font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n",
      left_margin + panel_pitch * panels.size(), legend + 20);
  for (std::size_t index = 0; index < panels.size(); ++index) {
    svg +=
        fmt::format("<g transform='translate({} {})'>\n{}</g>\n", left_margin + panel_pitch * index,
                    top_margin, draw_panel(panels[index], index == 0));
  }
  for (int curve = 0; curve < std::ssize(panels.front().curves); ++curve) {
    const int x = left_margin + 170 * curve;
    svg += fmt::format("<path d='M{} {}h24' stroke='{}' stroke-width='3'/>\n", x, legend - 4,
                       colours.at(curve));
    svg += label(x + 30, legend, "start", panels.front().curves[curve].name);
  }
  return svg + "</svg>\n";
}

}  // namespace rankfit::benchmarks
