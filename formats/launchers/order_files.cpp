#include "formats/launchers/order_files.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::order {
namespace {

/// Each host's slots, with the hosts in the order of their first slots.
std::vector<std::vector<int>> slots_by_host(const Slots& slots) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> index_of;
  std::vector<std::vector<int>> hosts;
  for (int number = 0; const Slot& slot : slots.list) {
    const auto [entry, is_new] = index_of.try_emplace({slot.host, slot.switches}, hosts.size());
    if (is_new) hosts.emplace_back();
    hosts[entry->second].push_back(number++);
  }
  return hosts;
}

}  // namespace

void check_host_names(const Slots& slots) {
  std::map<std::string_view, std::string_view> switches_of;
  for (const Slot& slot : slots.list) {
    const auto [known, is_new] = switches_of.try_emplace(slot.host, slot.switches);
    if (known->second != slot.switches) {
      refuse(
          "the host {} is under both {} and {}; an address ends in the host's short name, which "
          "must be unique",
          in_quotes(slot.host), in_quotes(known->second), in_quotes(slot.switches));
    }
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
    if (is_new && (slot.host.find_first_not_of(plain) != plain.npos || slot.host.starts_with('-')))
      refuse("{} is not a host name that a launcher takes", in_quotes(slot.host));
  }
}

std::string as_cray_rank_order(const Slots& slots, std::span<const int> slot_of) {
  const std::vector<int> rank_in = inverse(slot_of);
  std::string text;
  for (const std::vector<int>& host : slots_by_host(slots))
    text += fmt::format("{}\n", fmt::join(translated(host, rank_in), ","));
  return text;
}

std::string as_slurm_hostfile(const Slots& slots, std::span<const int> slot_of) {
  check_host_names(slots);
  std::string text;
  for (const int slot : slot_of) text.append(slots.list[slot].host) += '\n';
  return text;
}

std::string as_hydra_hostfile(const Slots& slots, std::span<const int> slot_of) {
  check_host_names(slots);
  std::string text;
  for (std::size_t first = 0, end = 1; end <= slot_of.size(); ++end) {
    const std::string& host = slots.list[slot_of[first]].host;
    if (end < slot_of.size() && slots.list[slot_of[end]].host == host) continue;
    text += fmt::format("{}:{}\n", host, end - first);
    first = end;
  }
  return text;
}

std::string as_counted_rankfile(const Slots& slots, std::span<const int> slot_of,
                                int cores_per_slot) {
  check_host_names(slots);
  std::vector<std::int64_t> first_core(slot_of.size());
  for (const std::vector<int>& host : slots_by_host(slots)) {
    for (std::int64_t index = 0; const int slot : host) first_core[slot] = cores_per_slot * index++;
  }
  std::string text;
  for (int rank = 0; const int slot : slot_of) {
    text += fmt::format("rank {}={} slot={}", rank++, slots.list[slot].host, first_core[slot]);
    text += cores_per_slot > 1 ? fmt::format("-{}\n", first_core[slot] + cores_per_slot - 1) : "\n";
  }
  return text;
}

std::vector<int> ascending_on_each_host(const Slots& slots, std::span<const int> slot_of) {
  const std::vector<int> rank_in = inverse(slot_of);
  std::vector<int> ascending(slot_of.size());
  for (const std::vector<int>& host : slots_by_host(slots)) {
    std::vector<int> ranks = translated(host, rank_in);
    std::ranges::sort(ranks);
    for (std::size_t index = 0; index < host.size(); ++index) ascending[ranks[index]] = host[index];
  }
  return ascending;
}

}  // namespace rankfit::order
