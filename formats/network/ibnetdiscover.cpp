#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/limits.hpp"
#include "base/lines.hpp"
#include "formats/network/network_file.hpp"

namespace rankfit::order {
namespace {

/// The text inside the first quotes of `text`, and what follows them.
std::pair<std::string_view, std::string_view> first_quoted(std::string_view text) {
  const std::size_t open = text.find('"');
  const std::size_t close = open == text.npos ? open : text.find('"', open + 1);
  if (close == text.npos) return {};
  return {text.substr(open + 1, close - open - 1), text.substr(close + 1)};
}

/// An adapter describes itself as "host mlx5_0" once its host has told it so, and until then by its
/// maker's text. Hosts that were never given a name would join all of their leaves.
std::string_view host_in(std::string_view description) {
  std::vector<std::string_view> words;
  split_words(description, words);
  if (words.empty() || words.size() > 2) return {};
  const std::string name = to_lower(words.front());
  const bool is_stock = name == "ubuntu" || name == "localhost" || name.starts_with("localhost.");
  return is_stock ? "" : words.front();
}

/// A managed switch describes itself as "MF0;name:model/U1".
std::string_view switch_name_in(std::string_view description) {
  if (!description.starts_with("MF0;")) return description;
  description.remove_prefix(4);
  return description.substr(0, description.rfind(':'));
}

/// The switches of a fabric, the cables between them, and the switches of each host.
struct Fabric {
  struct Switch {
    std::string_view id;
    std::string_view name;
    bool has_record = false;
    std::vector<int> peers;
  };

  int switch_with(std::string_view id) {
    const auto [entry, is_new] = index_of.try_emplace(id, switches.size());
    if (is_new) switches.push_back({id, id});
    return entry->second;
  }

  std::vector<Switch> switches;
  std::unordered_map<std::string_view, int> index_of;
  std::vector<NetworkFacts::Attachment> ports;
  int unnamed_adapters = 0;
};

void read_port(Fabric& fabric, int owner, std::string_view line) {
  const auto [peer, comment] = first_quoted(line);
  const std::string_view description = first_quoted(comment).first;
  if (peer.starts_with("S-")) {
    const int other = fabric.switch_with(peer);
    fabric.switches[owner].peers.push_back(other);
    fabric.switches[other].peers.push_back(owner);
  } else if (!peer.starts_with("H-")) {
    if (!peer.starts_with("R-")) refuse("the port leads to no switch, adapter or router");
  } else if (const std::string_view host = host_in(description); !host.empty()) {
    fabric.ports.push_back({std::string(host), owner});
  } else if (description.find("Aggregation Node") == description.npos) {
    ++fabric.unnamed_adapters;
  }
}

/// The records of adapters repeat what those of the switches say.
Fabric read_fabric(std::string_view text) {
  Fabric fabric;
  constexpr int not_a_switch = -1;
  int owner = not_a_switch;
  for_each_line(text, [&](std::string_view line) {
    line = trim(line);
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    if (line.starts_with('[')) {
      if (owner != not_a_switch) read_port(fabric, owner, line);
    } else if (word == "Switch") {
      const auto [id, comment] = first_quoted(line);
      if (id.empty()) refuse("the switch has no id in quotes");
      owner = fabric.switch_with(id);
      Fabric::Switch& record = fabric.switches[owner];
      record.has_record = true;
      if (const std::string_view name = first_quoted(comment).first; !name.empty())
        record.name = switch_name_in(name);
    } else if (word == "Ca" || word == "Hca" || word == "Rt") {
      owner = not_a_switch;
    } else if (!line.starts_with('#') && word.find('=') == word.npos &&
               !word.ends_with("Chassis") && !word.ends_with(':')) {
      refuse("{} is not a line that ibnetdiscover prints", in_quotes(line));
    }
  });
  for (const Fabric::Switch& listed : fabric.switches) {
    if (!listed.has_record)
      refuse("the switch {} has no record, so the output is cut short", in_quotes(listed.id));
  }
  return fabric;
}

/// For each level from the leaves up, the first switch of each switch's group. Leaves are grouped
/// by their hosts, and then by the switches that lie one more cable away at each level.
std::vector<std::vector<int>> groups_by_level(const Fabric& fabric) {
  const int count = static_cast<int>(fabric.switches.size());
  boost::disjoint_sets_with_storage<> groups(count);
  std::vector<bool> is_reached(count, false);
  std::vector<int> reached;
  const auto reach = [&](int index) {
    if (!is_reached[index]) reached.push_back(index);
    is_reached[index] = true;
  };
  std::map<std::string, int> first_leaf;
  for (const auto& port : fabric.ports) {
    groups.union_set(first_leaf.try_emplace(to_lower(port.host), port.leaf).first->second,
                     port.leaf);
    reach(port.leaf);
  }
  const std::vector<int> leaves = reached;
  std::vector<std::vector<int>> levels;
  for (std::size_t done = 0; std::ssize(levels) < most_switch_levels;) {
    std::vector<int> first_of_root(count, -1);
    std::vector<int> level(count, -1);
    for (const int leaf : leaves) {
      int& first = first_of_root[groups.find_set(leaf)];
      level[leaf] = first = first < 0 ? leaf : first;
    }
    levels.push_back(std::move(level));
    const std::size_t end = reached.size();
    if (done == end) break;
    for (; done < end; ++done) {
      const int below = reached[done];
      for (const int peer : fabric.switches[below].peers) {
        groups.union_set(below, peer);
        reach(peer);
      }
    }
  }
  levels.erase(std::ranges::unique(levels).begin(), levels.end());
  return levels;
}

}  // namespace

Network parse_ibnetdiscover(std::string_view text) {
  const Fabric fabric = read_fabric(text);
  if (fabric.ports.empty())
    refuse("no adapter has the name of its host; rdma-ndd or --node-name-map supplies the names");
  // Each switch has a place at each level, of which only those that stand for a group are used.
  const std::vector<std::vector<int>> levels = groups_by_level(fabric);
  const int count = static_cast<int>(fabric.switches.size());
  NetworkFacts facts;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    for (int index = 0; index < count; ++index) {
      facts.switches.push_back({std::string(fabric.switches[index].name)});
      if (level + 1 < levels.size() && levels[level][index] == index)
        facts.switches.back().parent =
            static_cast<int>(level + 1) * count + levels[level + 1][index];
    }
  }
  for (const auto& port : fabric.ports)
    facts.attachments.push_back({port.host, levels.front()[port.leaf]});
  if (fabric.unnamed_adapters > 0) {
    facts.notes.push_back(fmt::format("{} without the name of a host {} left out",
                                      counted(fabric.unnamed_adapters, "adapter"),
                                      fabric.unnamed_adapters == 1 ? "is" : "are"));
  }
  return Network(std::move(facts));
}

}  // namespace rankfit::order
