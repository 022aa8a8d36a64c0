#include <fmt/format.h>

#include <algorithm>

#include "cli/output/table.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

std::string spread_text(const Spread& spread) {
  return fmt::format("{:.1f} ({:.1f}-{:.1f})", spread.median, spread.low, spread.high);
}

std::string_view conclusion(const Measurement& measurement) {
  if (!measurement.changes_binding)
    return "The ranks are bound as rankfit would bind them, so any difference is noise.";
  const auto any_gain = [&](auto test) {
    return std::ranges::any_of(measurement.rates, [&](const MeasuredRate& rate) {
      return rate.gain && test(*rate.gain, 0);
    });
  };
  const bool loses = any_gain(std::less());
  if (any_gain(std::greater())) {
    return loses ? "rankfit's binding is faster in some respects, and slower in others."
                 : "rankfit's binding is faster. A program gains only as far as these rates limit "
                   "it.";
  }
  return loses ? "rankfit's binding is slower here."
               : "Every difference is within the noise: by these measures, binding anew gains "
                 "nothing.";
}

}  // namespace

std::string render_measurement(const Measurement& measurement) {
  if (measurement.rates.empty()) return "Nothing could be measured.\n";
  std::vector<Row> table{{"GB/S OF A RANK", "AS BOUND", "AS RANKFIT BINDS", "DIFFERENCE"}};
  for (const MeasuredRate& rate : measurement.rates) {
    table.push_back(
        {fmt::format("{}, {}", to_string(rate.probe), rate.is_of_slowest_rank ? "slowest" : "mean"),
         spread_text(rate.spreads[as_bound]), spread_text(rate.spreads[as_planned]),
         rate.gain ? fmt::format("{:+.0f}%", *rate.gain * 100) : "within the noise"});
  }
  return '\n' + render_table(std::move(table)) + wrap(conclusion(measurement));
}

}  // namespace rankfit::cli
