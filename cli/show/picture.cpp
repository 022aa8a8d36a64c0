#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "base/fail.hpp"
#include "cli/output/table.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

/// An SVG page that grows downwards.
class ReportPage {
 public:
  ReportPage() {
    root_.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
    pugi::xml_node paper = root_.append_child("rect");
    paper.append_attribute("width") = "100%";
    paper.append_attribute("height") = "100%";
    paper.append_attribute("fill") = "white";
  }

  void add_drawing(const std::string& svg) {
    pugi::xml_document drawing;
    if (!drawing.load_string(svg.c_str())) fail(ErrorKind::wire, "a node's drawing is not XML");
    pugi::xml_node copy = root_.append_copy(drawing.document_element());
    copy.append_attribute("y") = height_;
    width_ = std::max(width_, copy.attribute("width").as_int());
    height_ += copy.attribute("height").as_int();
  }

  /// `lines` are printable, and each ends in a newline.
  void add_text(const std::string& lines) {
    pugi::xml_node group = root_.append_child("g");
    group.append_attribute("font-family") = "monospace";
    group.append_attribute("font-size") = 13;
    std::istringstream stream(lines);
    for (std::string line; std::getline(stream, line);) {
      pugi::xml_node text = group.append_child("text");
      text.append_attribute("x") = margin;
      text.append_attribute("y") = height_ += line_height;
      text.append_attribute("xml:space") = "preserve";
      text.text() = line.c_str();
    }
    height_ += line_height;
  }

  std::string finish() && {
    root_.append_attribute("width") = width_;
    root_.append_attribute("height") = height_;
    root_.append_attribute("viewBox") = fmt::format("0 0 {} {}", width_, height_).c_str();
    std::ostringstream out;
    document_.save(out, " ");
    return std::move(out).str();
  }

 private:
  static constexpr int margin = 16;
  static constexpr int letter_width = 8;
  static constexpr int line_height = 18;

  pugi::xml_document document_;
  pugi::xml_node root_ = document_.append_child("svg");
  int width_ = 2 * margin + letter_width * int{page_width};
  int height_ = 0;
};

}  // namespace

std::string render_picture(const JobReport& job, bool unfold) {
  ReportPage page;
  std::map<int, std::string> drawings = job.pictures;
  for (const NodeBlock& block : render_blocks(job, unfold)) {
    if (const auto drawing = drawings.extract(block.layout)) page.add_drawing(drawing.mapped());
    page.add_text(block.text);
  }
  page.add_text(render_footer(job, /*colour=*/false));
  return std::move(page).finish();
}

}  // namespace rankfit::cli
