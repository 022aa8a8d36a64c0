#include "core/job/spread.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/job/hosts.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

void check_total(std::span<const int> counts) {
  const std::int64_t total = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  if (total == 0) refuse("no host has a slot for a rank");
  check_ranks(total);
}

/// Adds ranks one by one to the host that has the fewest for its size and is below its cap.
template <class Cap>
void add_to_emptiest(std::span<const NodeRoom> rooms, Cap cap_of, std::vector<int>& counts,
                     int& left) {
  using Entry = std::pair<double, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> emptiest;
  const auto offer = [&](std::size_t host) {
    if (counts[host] < cap_of(host))
      emptiest.emplace(static_cast<double>(counts[host]) / rooms[host].by_default, host);
  };
  for (std::size_t host = 0; host < rooms.size() && left > 0; ++host) offer(host);
  for (; left > 0 && !emptiest.empty(); --left) {
    const std::size_t host = emptiest.top().second;
    emptiest.pop();
    ++counts[host];
    offer(host);
  }
}

}  // namespace

int slot_limit(const Host& host, bool oversubscribe) {
  const int most = host.max_slots.value_or(limits::ranks);
  return oversubscribe ? most : std::min(most, host.slots.value_or(most));
}

std::vector<int> spread_evenly(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                               std::optional<int> ranks, const PlanOptions& options) {
  const bool oversubscribe = options.oversubscribe;
  const auto slots = [&](std::size_t host) { return slot_limit(hosts[host], false); };
  std::vector<int> counts(hosts.size(), 0);
  if (!ranks) {
    for (std::size_t host = 0; host < hosts.size(); ++host)
      counts[host] = std::min(rooms[host].by_default, slots(host));
    check_total(counts);
    return counts;
  }
  int left = *ranks;
  add_to_emptiest(
      rooms, [&](std::size_t host) { return std::min(slots(host), rooms[host].with_own_cores); },
      counts, left);
  add_to_emptiest(
      rooms, [&](std::size_t host) { return std::min(slots(host), rooms[host].with_own_threads); },
      counts, left);
  add_to_emptiest(
      rooms, [&](std::size_t host) { return slot_limit(hosts[host], oversubscribe); }, counts,
      left);
  if (left > 0) {
    refuse("{} do not fit the hosts' {} {}; use fewer ranks{}", counted(*ranks, "rank"),
           *ranks - left, oversubscribe ? "max_slots" : "slots",
           oversubscribe
               ? ""
               : fmt::format(", or {} to go up to max_slots", spell_oversubscribe(options.style)));
  }
  return counts;
}

std::vector<int> fill_slots(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                            std::optional<int> ranks, const PlanOptions& options) {
  std::vector<int> counts(hosts.size());
  for (std::size_t host = 0; host < hosts.size(); ++host)
    counts[host] = std::min(rooms[host].by_default, slot_limit(hosts[host], false));
  if (ranks > std::accumulate(counts.begin(), counts.end(), std::int64_t{0}))
    return spread_evenly(hosts, rooms, ranks, options);
  if (ranks) {
    for (int& count : counts) *ranks -= count = std::min(count, *ranks);
  }
  check_total(counts);
  return counts;
}

std::vector<int> fill_in_turn(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                              std::span<const int> taken, std::optional<int> ranks,
                              const PlanOptions& options) {
  const bool oversubscribe = options.oversubscribe;
  std::vector<int> counts(rooms.size());
  std::ranges::transform(rooms, counts.begin(), &NodeRoom::by_default);
  if (ranks) {
    int left = *ranks;
    for (int& count : counts) left -= count = std::min(count, left);
    if (left > 0) {
      refuse(
          "the pattern has room for {} of the {} on {}; use fewer ranks, more nodes or a denser "
          "pattern",
          *ranks - left, counted(*ranks, "rank"), counted(hosts.size(), "node"));
    }
  }
  check_total(counts);
  for (std::size_t host = 0; host < hosts.size(); ++host) {
    const int total = taken[host] + counts[host];
    if (total <= slot_limit(hosts[host], oversubscribe)) continue;
    const bool is_hard = total > slot_limit(hosts[host], true);
    refuse("the pattern puts {} on {}, which has {}={}; {}", counted(total, "rank"),
           in_quotes(hosts[host].name), is_hard ? "max_slots" : "slots",
           slot_limit(hosts[host], is_hard),
           fmt::format("add the limit {}:node to it{}", slot_limit(hosts[host], oversubscribe),
                       is_hard ? "" : ", or " + spell_oversubscribe(options.style)));
  }
  return counts;
}

}  // namespace rankfit
