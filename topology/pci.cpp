#include <array>
#include <rankfit/pci.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {

std::optional<PciAddress> PciAddress::try_parse(std::string_view text) {
  text = trim(text);
  constexpr std::size_t longest = std::string_view("00000000:00:00.0").size();
  if (text.size() > longest || text.find_first_of(" \t\r\n\v\f") != text.npos) return std::nullopt;
  const std::vector<std::string_view> fields = split(text, ':');
  if (fields.size() != 2 && fields.size() != 3) return std::nullopt;
  const std::vector<std::string_view> slot = split(fields.back(), '.');
  if (slot.size() != 2) return std::nullopt;

  const auto domain = parse_integer<std::uint32_t>(fields.size() == 3 ? fields[0] : "0", 16);
  const auto bus = parse_integer<std::uint8_t>(fields[fields.size() - 2], 16);
  const auto device = parse_integer<std::uint8_t>(slot[0], 16);
  const auto function = parse_integer<std::uint8_t>(slot[1], 16);
  if (!domain || !bus || !device || !function || *device > 0x1f || *function > 7)
    return std::nullopt;
  return PciAddress{*domain, *bus, *device, *function};
}

PciAddress PciAddress::parse(std::string_view text) {
  const auto address = try_parse(text);
  if (!address) refuse("{} is not a PCI address such as 0000:c1:00.0", in_quotes(text));
  return *address;
}

std::string to_string(const PciAddress& address) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", address.domain, address.bus, address.device,
                     address.function);
}

int link_mbps(double gigatransfers, int lanes) {
  constexpr std::array<std::pair<double, int>, 6> lane_megabits{
      {{2.5, 1500}, {5, 3000}, {8, 6000}, {16, 12000}, {32, 24000}, {64, 48000}}};
  constexpr int widest = 32;  // some NICs report 255 for "unknown"
  if (lanes < 0 || lanes > widest) return 0;
  for (const auto& [speed, megabits] : lane_megabits) {
    if (speed == gigatransfers) return lanes * megabits / 8;
  }
  return link_mbps(8, lanes);
}

}  // namespace rankfit
