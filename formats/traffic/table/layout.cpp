#include "formats/traffic/table/layout.hpp"

#include <array>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/values.hpp"

namespace rankfit::order {
namespace {

// Both are in the order of LayoutWord.
constexpr std::string_view layout_words =
    "list|matrix|headings|labels|totals|no-totals|from-0|from-1|same-order|rank-order";
constexpr std::array layout_meanings{"a list of pairs",
                                     "a matrix",
                                     "under a row of headings",
                                     "with labels in its first column",
                                     "totals",
                                     "traffic",
                                     "ranks counted from 0",
                                     "ranks counted from 1",
                                     "rows and columns in the same order",
                                     "the order of the ranks"};

}  // namespace

Layout parse_layout(std::string_view words) {
  using enum LayoutWord;
  Layout layout;
  if (words.empty()) return layout;
  in_context("--traffic-layout", [&] {
    for (const std::string_view word : parse_items(words))
      layout = layout | Layout{static_cast<LayoutWord>(parse_choice(layout_words, word))};
    const auto names = split(layout_words, '|');
    for (const auto& [one, other] : {std::pair{list, matrix},
                                     {totals, no_totals},
                                     {from_0, from_1},
                                     {same_order, rank_order}}) {
      if (layout.has(one) && layout.has(other))
        refuse("give only one of {} and {}", names[static_cast<int>(one)],
               names[static_cast<int>(other)]);
    }
    if ((layout.has(headings) || layout.has(labels)) && !layout.has(list) && !layout.has(matrix))
      refuse("headings and labels need list or matrix, as in matrix,labels");
  });
  return layout;
}

void refuse_readings(std::string_view cause, Layout given, std::initializer_list<Layout> readings) {
  const auto names = split(layout_words, '|');
  std::string choices;
  for (const Layout reading : readings) {
    std::string meaning;
    std::string option;
    for (std::size_t at = 0; at < names.size(); ++at) {
      const auto word = static_cast<LayoutWord>(at);
      if (reading.has(word)) add_item(meaning, " ", layout_meanings.at(at));
      if ((given | reading).has(word)) add_item(option, ",", names[at]);
    }
    add_item(choices, ", or ", fmt::format("{} (--traffic-layout {})", meaning, option));
  }
  refuse("{}; say which is meant: {}", cause, choices);
}

}  // namespace rankfit::order
