#include "formats/network/topology_conf.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/limits.hpp"
#include "base/lines.hpp"
#include "core/launch/host_list.hpp"

namespace rankfit::order {
namespace {

/// Leaves room in an address for the host and the levels inside it.
constexpr int most_switch_levels = 12;

/// The values of "Key=Value Key="A value"...", by key in lower case.
std::map<std::string, std::string_view> settings_of(std::string_view entry) {
  constexpr std::array<std::string_view, 11> known{
      "switchname", "blockname",  "switches",  "nodes",           "linkspeed",  "level",
      "blocksizes", "blockindex", "blocksize", "aggregatedblock", "blocklevels"};
  std::map<std::string, std::string_view> settings;
  for (entry = trim(entry); !entry.empty();) {
    const std::size_t equals = entry.find('=');
    if (equals == entry.npos) {
      refuse("{} is not KEY=VALUE{}", in_quotes(entry),
             to_lower(entry).starts_with("include") ? "; save scontrol show topology instead" : "");
    }
    const std::string key = to_lower(trim(entry.substr(0, equals)));
    if (std::ranges::find(known, key) == known.end())
      refuse("{} is not a key of topology.conf{}", in_quotes(key), suggestion(key, known));
    entry = trim(entry.substr(equals + 1));
    const std::size_t quotes = entry.starts_with('"') ? 1 : 0;
    const std::size_t end = entry.find_first_of(quotes > 0 ? "\"" : " \t", quotes);
    if (quotes > 0 && end == entry.npos) refuse("the quote in {} is not closed", in_quotes(entry));
    if (!settings.emplace(key, entry.substr(quotes, end - quotes)).second)
      refuse("{} is given twice", key);
    entry = end == entry.npos ? "" : trim(entry.substr(end + 1));
  }
  return settings;
}

class ConfReader {
 public:
  void read_entry(std::string_view entry);
  [[nodiscard]] Network network() &&;

 private:
  struct Switch {
    std::string name;
    int parent = Network::no_parent;
    bool defined = false;
  };

  int switch_named(std::string_view name);
  std::vector<std::string> names_in(std::string_view list);
  void check() const;

  std::vector<Switch> switches_;
  std::unordered_map<std::string, int> switch_index_;
  std::vector<Network::Attachment> attachments_;
  std::size_t names_read_ = 0;
  std::size_t name_bytes_left_ = limits::input_bytes;
};

void ConfReader::read_entry(std::string_view entry) {
  auto settings = settings_of(entry);
  const std::string_view name =
      settings[settings.contains("blockname") ? "blockname" : "switchname"];
  if (name.empty()) {
    if (settings.contains("aggregatedblock") ||
        (!settings.contains("nodes") && !settings.contains("switches"))) {
      return;
    }
    refuse("SwitchName or BlockName is missing");
  }
  const int index = switch_named(name);
  if (switches_[index].defined) refuse("{} is defined twice", in_quotes(name));
  switches_[index].defined = true;
  const auto has = [&](const char* key) {
    return !settings[key].empty() && settings[key] != "(null)";
  };
  // Beside its switches, scontrol lists all the nodes below an upper switch.
  if (has("switches")) {
    for (const std::string& child : names_in(settings["switches"])) {
      const int below = switch_named(child);
      if (switches_[below].parent == Network::no_parent) switches_[below].parent = index;
    }
  } else if (has("nodes")) {
    for (std::string& host : names_in(settings["nodes"]))
      attachments_.push_back({std::move(host), index});
  }
}

int ConfReader::switch_named(std::string_view name) {
  const auto [entry, is_new] = switch_index_.try_emplace(std::string(name), switches_.size());
  if (is_new) switches_.push_back({std::string(name)});
  return entry->second;
}

std::vector<std::string> ConfReader::names_in(std::string_view list) {
  std::vector<std::string> names = expand_host_list(list, name_bytes_left_);
  names_read_ += names.size();
  if (names_read_ > limits::ranks) refuse("the names are past the limit of {}", limits::ranks);
  return names;
}

void ConfReader::check() const {
  if (attachments_.empty()) refuse("the file names no node");
  for (const Switch& start : switches_) {
    if (!start.defined) {
      refuse("{} lists the switch {}, which no line defines",
             in_quotes(switches_[start.parent].name), in_quotes(start.name));
    }
    int levels = 1;
    for (int above = start.parent; above != Network::no_parent; above = switches_[above].parent) {
      if (++levels <= most_switch_levels) continue;
      refuse("the switches above {} form a loop, or are past the limit of {} levels",
             in_quotes(start.name), most_switch_levels);
    }
  }
}

Network ConfReader::network() && {
  check();
  std::vector<int> parents(switches_.size());
  std::ranges::transform(switches_, parents.begin(), &Switch::parent);
  return {std::move(parents), std::move(attachments_)};
}

}  // namespace

Network parse_topology_conf(std::string_view text) {
  ConfReader reader;
  std::string entry;
  for_each_line(text, [&](std::string_view line) {
    entry += trim(line.substr(0, line.find('#')));
    if (entry.ends_with('\\')) return entry.pop_back();
    reader.read_entry(entry);
    entry.clear();
  });
  reader.read_entry(entry);
  return std::move(reader).network();
}

}  // namespace rankfit::order
