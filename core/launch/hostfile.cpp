#include "core/launch/hostfile.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

constexpr std::string_view gaps = " \t";

/// Takes the next word off `line`: up to one of `stops`, or between quotes.
std::string_view take_word(std::string_view& line, std::string_view stops) {
  const bool quoted = line.starts_with('"') || line.starts_with('\'');
  const std::size_t end =
      quoted ? line.find(line.front(), 1) : std::min(line.find_first_of(stops), line.size());
  if (end == line.npos) refuse("the quote in {} is not closed", in_quotes(line));
  const std::string_view word = quoted ? line.substr(1, end - 1) : line.substr(0, end);
  line = trim(line.substr(quoted ? end + 1 : end));
  return word;
}

void set_count(std::optional<int>& count, std::string_view key, std::string_view text) {
  if (count) refuse("{} is given twice", key);
  count = parse_integer(text);
  if (!count || *count < 0 || *count > limits::ranks) {
    refuse("{} is {}, not a number from 0 to the limit of {}", key, in_quotes(text), limits::ranks);
  }
}

void set_key(HostEntry& host, std::string key, std::string_view value) {
  std::ranges::replace(key, '-', '_');
  if (key == "slots" || key == "count" || key == "cpu") {
    set_count(host.slots, "slots", value);
  } else if (key == "max_slots" || key == "slots_max") {
    set_count(host.max_slots, "max_slots", value);
  } else if (key == "topology") {
    if (value.empty() || !host.topology.empty()) refuse("topology needs one source");
    host.topology = value;
  } else if (key != "user" && key != "username" && key != "port" &&
             key != "ifhn") {  // only for logging in
    constexpr std::array<std::string_view, 3> known{"slots", "max_slots", "topology"};
    refuse("{} is not slots, max_slots or topology{}", in_quotes(key), suggestion(key, known));
  }
}

std::string host_name(std::string_view word) {
  word.remove_prefix(word.find('@') + 1);
  const bool is_plain = std::ranges::all_of(word, [](char letter) {
    return (letter >= '0' && letter <= ':') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '.' || letter == '-' || letter == '_';
  });
  if (word.empty() || !is_plain) {
    const bool is_list = word.find_first_of("[,") != word.npos;
    refuse("{} is not a host name{}", in_quotes(word),
           is_list ? "; give one a line, as scontrol show hostnames does" : "");
  }
  return std::string(word);
}

HostEntry parse_line(std::string_view line) {
  HostEntry host;
  const std::string_view first = line.substr(0, line.find_first_of(gaps));
  const bool is_ipv6 = std::ranges::count(first, ':') > 2 || first.find("::") != first.npos;
  host.name = host_name(take_word(line, is_ipv6 ? " \t#" : " \t#:"));
  if (line.starts_with(':')) {
    line = trim(line.substr(1));
    set_count(host.slots, "slots", take_word(line, " \t#"));
  }
  while (!line.empty() && !line.starts_with('#')) {
    const std::string_view key = take_word(line, " \t=");
    if (!line.starts_with('='))
      refuse("{} is not KEY=VALUE, as in slots=4; give one host a line", in_quotes(key));
    line = trim(line.substr(1));
    set_key(host, to_lower(key), take_word(line, to_lower(key) == "topology" ? gaps : " \t#"));
  }
  if (host.max_slots && host.slots > host.max_slots)
    refuse("slots={} is more than max_slots={}", *host.slots, *host.max_slots);
  return host;
}

void merge(HostEntry& host, const HostEntry& again) {
  if (!again.topology.empty() && !host.topology.empty() && again.topology != host.topology) {
    refuse("{} has another topology on an earlier line", in_quotes(host.name));
  }
  if (host.topology.empty()) host.topology = again.topology;
  const auto slots = [](const HostEntry& line) {
    return line.slots.value_or(line.max_slots.value_or(1));
  };
  const auto most = [&](const HostEntry& line) { return line.max_slots.value_or(slots(line)); };
  const int total = slots(host) + slots(again);
  if (host.max_slots || again.max_slots)
    host.max_slots = std::min(limits::ranks, most(host) + most(again));
  host.slots = std::min(limits::ranks, total);
}

}  // namespace

std::vector<HostEntry> parse_hostfile(std::string_view text) {
  std::vector<HostEntry> hosts;
  std::unordered_map<std::string, std::size_t> index_of;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
    if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
    in_context(fmt::format("line {}", number), [&] {
      HostEntry host = parse_line(line);
      const auto [entry, is_new] = index_of.try_emplace(to_lower(host.name), hosts.size());
      if (!is_new) return merge(hosts[entry->second], host);
      if (std::ssize(hosts) == limits::ranks)
        refuse("the hosts are past the limit of {}", limits::ranks);
      hosts.push_back(std::move(host));
    });
  }
  if (hosts.empty()) refuse("the file names no host");
  return hosts;
}

}  // namespace rankfit
