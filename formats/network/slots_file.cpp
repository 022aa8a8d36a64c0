#include "formats/network/slots_file.hpp"

#include "base/host_name.hpp"
#include "base/limits.hpp"
#include "base/lines.hpp"

namespace rankfit::order {
namespace {

Slot parse_address(std::string_view address) {
  const std::size_t slash = std::min(address.find('/'), address.size());
  const std::string_view outside = address.substr(0, slash);
  const std::size_t dot = is_ipv4(outside) ? outside.npos : outside.rfind('.');
  Slot slot{.switches = std::string(outside.substr(0, dot == outside.npos ? 0 : dot)),
            .host = std::string(outside.substr(dot + 1)),
            .inside = std::string(address.substr(std::min(slash + 1, address.size())))};
  // Slurm lists the switches above a node with several as s[0-1], so only the host is strict.
  if (address.find_first_of(" \t\"';\\") != address.npos || printable(address) != address ||
      slot.host.find_first_of("[],:=") != slot.host.npos) {
    refuse("{} is not an address such as leaf3.n17/pkg1; give one slot a line", in_quotes(address));
  }
  // In an uneven tree, Slurm leaves the levels empty at which a node has no switch.
  if (slot.host.empty() || address.ends_with('/') || address.find("//") != address.npos) {
    refuse("{} has an empty part", in_quotes(address));
  }
  if (std::ranges::count(slot.switches, '.') + std::ranges::count(address, '/') +
          (slot.switches.empty() ? 1 : 2) >
      most_address_parts) {
    refuse("the address is past the limit of {} parts", most_address_parts);
  }
  return slot;
}

}  // namespace

Slots parse_slots(std::string_view text) {
  Slots slots;
  for_each_line(text, [&](std::string_view line) {
    const std::string_view address = trim(line.substr(0, line.find('#')));
    if (address.empty()) return;
    if (std::ssize(slots.list) == limits::ranks)
      refuse("the slots are past the limit of {}", limits::ranks);
    slots.list.push_back(parse_address(address));
  });
  if (slots.list.empty()) refuse("the file names no slot");
  return slots;
}

}  // namespace rankfit::order
