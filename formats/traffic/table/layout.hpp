#pragma once

#include <initializer_list>
#include <string_view>

#include "base/enum_set.hpp"

namespace rankfit::order {

/// The words of --traffic-layout.
enum class LayoutWord {
  list,
  matrix,
  headings,  ///< the first row of numbers is headings
  labels,    ///< the first column is labels, or a list's index
  totals,    ///< a row or column of totals has no label that says so
  no_totals,
  from_0,
  from_1,
  same_order,  ///< rows or columns without ranks as labels are in the order of the others
  rank_order,  ///< they are in the order of the ranks
};

/// One way to read a table.
using Layout = EnumSet<LayoutWord>;

Layout parse_layout(std::string_view words);

/// Refuses a table with all its readings, and the option that chooses each. `given` is what the
/// user has said so far.
[[noreturn]] void refuse_readings(std::string_view cause, Layout given,
                                  std::initializer_list<Layout> readings);

}  // namespace rankfit::order
