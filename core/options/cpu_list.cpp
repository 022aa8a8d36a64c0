#include "core/options/cpu_list.hpp"

#include <algorithm>
#include <cstdint>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

CpuSet parse_hexadecimal(std::string_view mask) {
  if (mask.find(',') != mask.npos) {
    refuse(
        "{} may be one mask in words, as hwloc writes it, or several masks, as Slurm does; give "
        "one mask without commas, or a list such as 0-7",
        in_quotes(mask));
  }
  const std::string_view digits = mask.substr(2);
  CpuSet cpus;
  for (std::size_t place = 0; place < std::max<std::size_t>(1, digits.size()); ++place) {
    const auto nibble = digits.empty()
                            ? std::nullopt
                            : parse_integer(digits.substr(digits.size() - 1 - place, 1), 16);
    if (!nibble) refuse("{} is not a hexadecimal mask such as 0xff00", in_quotes(mask));
    for (int bit = 0; bit < 4; ++bit) {
      if ((*nibble >> bit & 1) != 0) cpus.insert(4 * static_cast<int>(place) + bit);
    }
  }
  return cpus;
}

CpuSet parse_strided(std::string_view item) {
  const std::size_t colon = item.find(':');
  CpuSet range = CpuSet::parse(item.substr(0, colon));
  if (colon == item.npos) return range;
  const std::optional<int> stride = parse_integer(trim(item.substr(colon + 1)));
  if (stride < 1 || item.find('-') > colon)
    refuse("{} is not a range with a stride, such as 0-15:2", in_quotes(item));
  CpuSet cpus;
  for (std::int64_t cpu = range.first(); cpu <= range.last(); cpu += *stride)
    cpus.insert(static_cast<int>(cpu));
  return cpus;
}

}  // namespace

CpuSet parse_cpus(std::string_view text) {
  text = trim(text);
  if (to_lower(text.substr(0, 2)) == "0x") return parse_hexadecimal(text);
  if (text.find(':') == text.npos) return CpuSet::parse(text);
  CpuSet cpus;
  for (const std::string_view item : split(text, ',')) cpus |= parse_strided(item);
  return cpus;
}

}  // namespace rankfit
