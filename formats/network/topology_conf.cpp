#include <algorithm>
#include <array>
#include <map>
#include <rankfit/cpu_set.hpp>
#include <set>
#include <utility>

#include "base/lines.hpp"
#include "formats/network/network_file.hpp"
#include "formats/network/slurm_topology.hpp"

namespace rankfit::order {
namespace {

/// The values of "Key=Value Key="A value"...", by key in lower case.
std::map<std::string, std::string_view> settings_of(std::string_view entry) {
  constexpr std::array<std::string_view, 11> known{
      "switchname", "blockname",  "switches",  "nodes",           "linkspeed",  "level",
      "blocksizes", "blockindex", "blocksize", "aggregatedblock", "blocklevels"};
  std::map<std::string, std::string_view> settings;
  for (entry = trim(entry); !entry.empty();) {
    const std::size_t equals = entry.find('=');
    if (equals == entry.npos) {
      refuse("{} is not KEY=VALUE", in_quotes(entry));
    }
    const std::string key = to_lower(trim(entry.substr(0, equals)));
    if (key == "ringname") refuse("the topology is a ring, and only trees and blocks can be used");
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

/// Adds a line to `entry` without its comment and its escapes, as Slurm does. Returns whether a
/// backslash continues it on the next line.
bool append_line(std::string_view line, std::string& entry) {
  for (std::size_t at = 0; at < line.size() && line[at] != '#'; ++at) {
    if (line[at] == '\\') {
      const std::string_view rest = trim(line.substr(++at));
      if (rest.empty() || (rest.starts_with('#') && line[at] != '#')) return true;
    }
    entry += line[at];
  }
  return false;
}

class ConfReader {
 public:
  explicit ConfReader(const ReadIncluded& read_included) : read_included_(read_included) {}

  void read_file(std::string_view text) {
    std::string entry;
    for_each_line(text, [&](std::string_view line) {
      if (!append_line(line, entry)) read_entry(std::exchange(entry, {}));
    });
    read_entry(entry);
  }

  [[nodiscard]] Network network() && {
    if (link_speeds_.size() > 1)
      topology_.add_note(
          "the switches differ in LinkSpeed, which rankfit, like Slurm, does not use");
    return std::move(topology_).network();
  }

 private:
  void read_entry(std::string_view entry) {
    entry = trim(entry);
    if (entry.empty()) return;
    const std::string_view word = entry.substr(0, entry.find_first_of(" \t"));
    if (to_lower(word) == "include") return include(trim(entry.substr(word.size())));

    auto settings = settings_of(entry);
    const auto take = [&](const char* key) {
      const auto setting = settings.extract(key);
      return setting && setting.mapped() != "(null)" ? setting.mapped() : std::string_view();
    };
    if (const auto sizes = take("blocksizes"); !sizes.empty()) topology_.set_block_sizes(sizes);
    if (const auto levels = take("blocklevels"); !levels.empty()) read_block_levels(levels);
    if (const auto speed = take("linkspeed"); !speed.empty()) link_speeds_.emplace(speed);
    if (const auto name = take("switchname"); !name.empty()) {
      topology_.add_switch(name, take("switches"), take("nodes"));
    } else if (const auto block = take("blockname"); !block.empty()) {
      topology_.add_block(block, take("nodes"));
    } else if (const auto blocks = take("aggregatedblock"); !blocks.empty()) {
      topology_.add_larger_block(blocks);
    } else if (!settings.empty()) {
      refuse("SwitchName or BlockName is missing");
    }
    if (settings.contains("switches") || settings.contains("blockname"))
      refuse("the line describes both a switch and a block");
  }

  void include(std::string_view name) {
    constexpr int most_files = 256;
    if (name.empty() || !read_included_) refuse("Include names no file that can be read");
    if (std::ranges::find(including_, name) != including_.end())
      refuse("{} includes itself", in_quotes(name));
    if (++files_ > most_files) refuse("the included files are past the limit of {}", most_files);
    including_.push_back(name);
    in_context(printable(name), [&] { read_file(read_included_(name)); });
    including_.pop_back();
  }

  /// An early form of BlockSizes, which gives the exponents.
  void read_block_levels(std::string_view list) {
    std::string sizes = "1";
    for (const int level : CpuSet::parse(list).to_vector()) {
      if (level > 16) refuse("the block level {} is past the limit of 16", level);
      add_item(sizes, ",", std::to_string(1 << level));
    }
    topology_.set_block_sizes(sizes);
  }

  const ReadIncluded& read_included_;
  SlurmTopology topology_;
  std::set<std::string> link_speeds_;
  std::vector<std::string_view> including_;
  int files_ = 0;
};

}  // namespace

Network parse_topology_conf(std::string_view text, const ReadIncluded& read_included) {
  ConfReader reader(read_included);
  reader.read_file(text);
  return std::move(reader).network();
}

}  // namespace rankfit::order
