#pragma once

#include <fmt/format.h>

#include "formats/svg/shapes.hpp"

namespace rankfit::svg {

/// A whole SVG file: `drawing` on white, with a margin.
inline std::string page(std::string_view title, const Shape& drawing) {
  constexpr int margin = 12;
  Shape sheet;
  sheet.add(drawing, margin, margin);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"Helvetica, Arial, sans-serif\" fill=\"#1f2328\">\n"
      "<title>{2}</title>\n<rect width=\"{0}\" height=\"{1}\" fill=\"#ffffff\"/>\n{3}</svg>\n",
      sheet.width + margin, sheet.height + margin, escaped(title), sheet.elements);
}

}  // namespace rankfit::svg
