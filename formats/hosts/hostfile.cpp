#include "formats/hosts/hostfile.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"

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

constexpr std::array<std::string_view, 3> hostfile_keys{"slots", "max_slots", "topology"};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_slots_key(std::string_view key) {
  return is_among(key, {"slots", "count", "cpu", "np", "ppn"});
}

void set_key(HostEntry& host, std::string key, std::string_view value) {
  std::ranges::replace(key, '-', '_');
  if (is_slots_key(key)) {
    set_count(host.slots, "slots", value);
  } else if (key == "max_slots" || key == "slots_max") {
    set_count(host.max_slots, "max_slots", value);
  } else if (key == "topology") {
    if (value.empty() || !host.topology.empty()) refuse("topology needs one source");
    host.topology = value;
  } else if (!is_among(key, {"user", "username", "port", "ifhn", "binding", "gpus", "mics",
                             "num_node_boards", "numa_board_str", "numa_gpu_node_str"})) {
    // Those are for logging in, or say what the plan and the topology decide.
    refuse("{} is not slots, max_slots or topology{}", in_quotes(key),
           suggestion(key, hostfile_keys));
  }
}

/// Reads "name", "user@name:4", LSF's "4*name", Torque's "name:ppn=4:gpus=2" and MVAPICH's
/// "name:4:mlx5_0". The name may still hold ranges.
HostEntry parse_item(std::string_view item) {
  HostEntry host;
  if (const std::size_t star = item.find('*');
      star != item.npos && parse_integer(item.substr(0, star))) {
    set_count(host.slots, "slots", item.substr(0, star));
    item.remove_prefix(star + 1);
  }
  item.remove_prefix(item.find('@') + 1);
  const std::vector<std::string_view> fields = split(item, ':');
  const bool is_ipv6 =
      (fields.size() > 3 && item.find('=') == item.npos) || item.find("::") != item.npos;
  host.name = is_ipv6 ? item : fields.front();
  for (std::size_t index = 1; !is_ipv6 && index < fields.size(); ++index) {
    const std::vector<std::string_view> sides = split(fields[index], '=');
    if (sides.size() == 2) {
      set_key(host, to_lower(sides[0]), sides[1]);
    } else if (index == 1) {
      set_count(host.slots, "slots", fields[index]);
    }
  }
  return host;
}

void check_host_name(std::string_view name) {
  const bool is_plain = std::ranges::all_of(name, [](char letter) {
    return (letter >= '0' && letter <= ':') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '.' || letter == '-' || letter == '_';
  });
  if (name.empty() || !is_plain) refuse("{} is not a host name", in_quotes(name));
}

struct HostLine {
  std::vector<std::string> words;  ///< those that are not KEY=VALUE, starting with the hosts
  std::vector<std::pair<std::string, std::string_view>> settings;
};

HostLine split_line(std::string_view line) {
  HostLine parts{{std::string(take_word(line, " \t#"))}};
  std::string& hosts = parts.words.front();
  const auto goes_on = [&] {
    return line.starts_with(':') || hosts.ends_with(',') ||
           (hosts.ends_with(':') && !hosts.ends_with("::"));
  };
  while (!line.empty() && !line.starts_with('#') && goes_on()) hosts += take_word(line, " \t#");
  while (!line.empty() && !line.starts_with('#')) {
    const std::string_view word = take_word(line, " \t=#");
    if (!line.starts_with('=')) {
      parts.words.emplace_back(word);
      continue;
    }
    line = trim(line.substr(1));
    const std::string key = to_lower(word);
    parts.settings.emplace_back(key, take_word(line, key == "topology" ? gaps : " \t#"));
  }
  return parts;
}

bool is_count(std::string_view word) { return parse_integer<long long>(word).has_value(); }

/// Grid Engine writes "host slots queue processors".
bool is_grid_engine_line(const std::vector<std::string>& words) {
  return words.size() > 2 && is_count(words[1]) &&
         (words[2].find('@') != std::string::npos || words[2].ends_with(".q") ||
          is_among(words.back(), {"UNDEFINED", "<NULL>"}));
}

/// Each host of a line, with the count that follows it if there is one. Besides a single host, a
/// line may be one of LSF's variables: pairs of a host and a count, or a host for each slot.
std::vector<std::pair<std::string_view, std::string_view>> hosts_and_counts(const HostLine& line) {
  const std::vector<std::string>& words = line.words;
  if (is_grid_engine_line(words)) return {{words[0], words[1]}};
  // In Torque's list of nodes, the other words are the node's properties.
  const auto is_torques = [](const auto& setting) { return setting.first == "np"; };
  if (words.size() == 1 || std::ranges::any_of(line.settings, is_torques)) return {{words[0], ""}};

  const bool in_pairs = is_count(words[1]);
  const bool repeats = std::ranges::adjacent_find(words) != words.end();
  std::vector<std::pair<std::string_view, std::string_view>> hosts;
  for (std::size_t at = 0; at < words.size(); at += in_pairs ? 2 : 1) {
    const bool fits = in_pairs ? at + 1 < words.size() : repeats;
    if (at > 0 && (!fits || is_count(words[at]) || !line.settings.empty() ||
                   is_slots_key(to_lower(words[at])) || to_lower(words[at]).starts_with("max_s"))) {
      refuse("{} is not KEY=VALUE, as in slots=4; give one host a line", in_quotes(words[at]));
    }
    hosts.emplace_back(words[at], in_pairs ? std::string_view(words[at + 1]) : "");
  }
  return hosts;
}

std::vector<HostEntry> parse_line(std::string_view text, std::size_t& bytes_left) {
  const HostLine line = split_line(text);
  std::vector<HostEntry> hosts;
  for (const auto& [list, count] : hosts_and_counts(line)) {
    const std::vector<std::string_view> items = host_list_items(list);
    if (items.empty() || list.starts_with('+')) check_host_name(list);
    for (const std::string_view item : items) {
      if (items.size() > 1 && is_count(item)) {
        refuse("{} has a number among its hosts; give slots as NAME:{}", in_quotes(list), item);
      }
      HostEntry host = parse_item(item);
      if (!count.empty()) set_count(host.slots, "slots", count);
      for (const auto& [key, value] : line.settings) set_key(host, key, value);
      if (host.max_slots && host.slots > host.max_slots)
        refuse("slots={} is more than max_slots={}", *host.slots, *host.max_slots);
      for (std::string& name : expand_host_ranges(host.name, bytes_left)) {
        check_host_name(name);
        // Each host gets a copy of the source's name.
        if (host.topology.size() > bytes_left)
          refuse("the hosts' topologies are past the limit of {} MiB", limits::input_bytes >> 20);
        bytes_left -= host.topology.size();
        hosts.push_back({std::move(name), host.slots, host.max_slots, host.topology});
      }
    }
  }
  return hosts;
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
  const auto add = [&](HostEntry host) {
    const auto [entry, is_new] = index_of.try_emplace(to_lower(host.name), hosts.size());
    if (!is_new) return merge(hosts[entry->second], host);
    if (std::ssize(hosts) == limits::ranks)
      refuse("the hosts are past the limit of {}", limits::ranks);
    hosts.push_back(std::move(host));
  };
  std::size_t bytes_left = limits::input_bytes;  // Ranges may not make more than a file can hold.
  for_each_line(text, [&](std::string_view line) {
    line = trim(line);
    if (line.starts_with('#') || line.starts_with("//")) return;
    for (HostEntry& host : parse_line(line, bytes_left)) add(std::move(host));
  });
  if (hosts.empty()) refuse("the file names no host");
  return hosts;
}

}  // namespace rankfit
