#include "formats/traffic/flow_list.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit::order {

std::optional<double> parse_decimal(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc{} || stop != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

int FlowList::rank(std::string_view text, int base) {
  // Spreadsheets and NumPy write whole numbers as 3.0 or 3e+00.
  const std::optional<double> number = parse_decimal(text);
  if (!number || *number != std::floor(*number))
    refuse("{} is not a rank's number", in_quotes(text));
  if (!ranks_ && *number - base >= limits::ranks)
    refuse("rank {} is past the limit of {} ranks", in_quotes(text), limits::ranks);
  if (*number < base) refuse("there is no rank {}: this format counts from {}", *number, base);
  if (ranks_ && *number - base >= *ranks_) {
    refuse("there is no rank {}: the job has {}, counted from {}", *number,
           counted(*ranks_, "rank"), base);
  }
  const int rank = static_cast<int>(*number) - base;
  ranks_named_ = std::max(ranks_named_, rank + 1);
  return rank;
}

void FlowList::add(int from, int to, std::string_view bytes) {
  std::optional<std::int64_t> amount = parse_integer<std::int64_t>(bytes);
  if (!amount || *amount < 0) {
    const std::optional<double> real = parse_decimal(bytes);
    if (!real) {
      refuse("{} is not a number of bytes; write it without a unit or thousands separators",
             in_quotes(bytes));
    }
    if (*real < 0) refuse("{} is negative, so it is not a number of bytes", in_quotes(bytes));
    if (*real >= 0x1p63) refuse("{} is past the limit of 2^63 bytes", in_quotes(bytes));
    amount = static_cast<std::int64_t>(std::ceil(*real));
    rounded_ = rounded_ || (from != to && std::ceil(*real) != *real);
  }
  if (*amount == 0 || from == to) return;
  if (flows_.size() == 2 * most_pairs)
    refuse("the traffic is past the limit of {} pairs", most_pairs);
  most_bytes_ = std::max(most_bytes_, *amount);
  flows_.push_back({from, to, *amount});
}

Traffic FlowList::traffic() const {
  if (rounded_ && most_bytes_ <= 1000) {
    refuse(
        "the amounts have fractions and none is over 1000, so rounding them would change the "
        "traffic; give whole bytes, without thousands separators");
  }
  return {ranks_.value_or(ranks_named_), flows_};
}

}  // namespace rankfit::order
