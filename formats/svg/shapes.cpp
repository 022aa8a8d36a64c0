#include "formats/svg/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace rankfit::svg {

void Shape::add(const Shape& part, int x, int y) {
  elements += x == 0 && y == 0 ? part.elements
                               : fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", x, y,
                                             part.elements);
  width = std::max(width, x + part.width);
  height = std::max(height, y + part.height);
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    const bool markup = letter == '&' || letter == '<' || letter == '>';
    safe += markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

int text_width(std::string_view text, const Font& font) {
  return static_cast<int>(text.size()) * font.size * (font.bold ? 62 : 56) / 100;
}

Shape label(std::string_view text, int width, int height, const Font& font) {
  std::string shown(text);
  if (text_width(text, font) > width) {
    std::size_t kept = std::max(1, width * 100 / text_width(std::string(100, 'x'), font)) - 1;
    while (kept > 0 && (shown[kept] & 0xc0) == 0x80) --kept;  // not inside a letter
    shown = shown.substr(0, kept) + "…";
  }
  constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  const int align = static_cast<int>(font.align);
  return {width, height,
          fmt::format("<text x=\"{}\" y=\"{}\" font-size=\"{}\"{}{}>{}</text>\n", width * align / 2,
                      (height + font.size * 3 / 4) / 2, font.size,
                      font.bold ? R"( font-weight="bold")" : "", anchors[align], escaped(shown))};
}

Shape box(int width, int height, std::span<const std::string_view> colours, int radius) {
  Shape shape{width, height};
  const int stripes = static_cast<int>(colours.size());
  // Each stripe reaches the right edge, and the next covers the rest of it.
  for (int stripe = 0; stripes > 1 && stripe < stripes; ++stripe) {
    const int x = width * stripe / stripes;
    shape.elements += fmt::format("<rect x=\"{}\" width=\"{}\" height=\"{}\" fill=\"{}\"/>\n", x,
                                  width - x, height, colours[stripe]);
  }
  shape.elements +=
      fmt::format("<rect width=\"{}\" height=\"{}\" rx=\"{}\" fill=\"{}\" stroke=\"#8c959f\"/>\n",
                  width, height, stripes > 1 ? 1 : radius, stripes > 1 ? "none" : colours.front());
  return shape;
}

void outline(Shape& shape, std::string_view colour) {
  shape.elements += fmt::format(
      "<rect x=\"1\" y=\"1\" width=\"{}\" height=\"{}\" rx=\"3\" fill=\"none\" stroke=\"{}\" "
      "stroke-width=\"2\"/>\n",
      shape.width - 2, shape.height - 2, colour);
}

Shape panel(std::string_view title, const Shape& content, std::string_view colour) {
  constexpr int title_height = 26;
  Shape shape = box(content.width + 2 * panel_padding,
                    title_height + content.height + panel_padding, std::array{colour}, 6);
  shape.add(label(title, content.width, title_height, {12, true}), panel_padding, 0);
  shape.add(content, panel_padding, title_height);
  return shape;
}

Shape flow(const std::vector<Shape>& shapes, int width, int gap) {
  Shape all;
  int x = 0;
  int y = 0;
  for (const Shape& shape : shapes) {
    if (x > 0 && x + shape.width > width) {
      x = 0;
      y = all.height + gap;
    }
    all.add(shape, x, y);
    x += shape.width + gap;
  }
  return all;
}

}  // namespace rankfit::svg
