#include "core/order/byte_amount.hpp"

#include <charconv>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::order {

std::string byte_amount(std::int64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  auto amount = static_cast<double>(bytes) / 1000;
  std::size_t prefix = 0;
  for (; amount >= 999.5; ++prefix) amount /= 1000;
  return fmt::format("{:.3g} {}B", amount, "kMGTPE"[prefix]);
}

std::int64_t parse_byte_amount(std::string_view text) {
  double amount = -1;
  const char* const stop = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  std::string_view unit = trim(text.substr(stop - text.data()));
  // "Gb" would be bits, but "gb" is just the lower case of "GB".
  if (unit.ends_with('B') || (unit.ends_with('b') && unit == to_lower(unit))) unit.remove_suffix(1);
  const bool is_binary = unit.size() == 2 && unit.ends_with('i');
  const std::size_t prefix =
      unit.empty() ? 0 : std::string_view(" kmgtp").find(to_lower(unit).front());
  if (!(amount >= 0) || unit.size() > (is_binary ? 2 : 1) || prefix == unit.npos)
    refuse("{} is not a number of bytes such as 70G, 1.5GB or 512MiB", in_quotes(text));
  for (std::size_t power = 0; power < prefix; ++power) amount *= is_binary ? 1024 : 1000;
  constexpr std::int64_t most = 1'000'000'000'000'000;
  if (amount > most) refuse("{} is past the limit of {}", in_quotes(text), byte_amount(most));
  if (amount > 0 && amount < 1)
    refuse("{} is less than a byte; is its unit missing?", in_quotes(text));
  return std::llround(amount);
}

}  // namespace rankfit::order
