#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit::svg {

/// A piece of drawing, with its top left corner at the origin.
struct Shape {
  int width = 0;
  int height = 0;
  std::string elements;

  /// Draws `part` at (x, y), and grows to hold it.
  void add(const Shape& part, int x, int y);
  void add_below(const Shape& part, int gap) { add(part, 0, height == 0 ? 0 : height + gap); }
};

enum class Align { start, middle, end };

struct Font {
  int size = 11;
  bool bold = false;
  Align align = Align::start;
};

/// `text` as XML character data.
std::string escaped(std::string_view text);

/// About how wide `text` is drawn.
int text_width(std::string_view text, const Font& font);

/// One line, centred on half of `height` and cut short to fit `width`.
Shape label(std::string_view text, int width, int height, const Font& font = {});

/// A rounded box. Several colours become stripes.
Shape box(int width, int height, std::span<const std::string_view> colours, int radius = 3);

/// Draws a thick line of this colour around `shape`.
void outline(Shape& shape, std::string_view colour);

/// `content` on a panel under a title.
Shape panel(std::string_view title, const Shape& content, std::string_view colour);
inline constexpr int panel_padding = 8;

/// Left to right, in as many rows as `width` makes necessary.
Shape flow(const std::vector<Shape>& shapes, int width, int gap);

}  // namespace rankfit::svg
