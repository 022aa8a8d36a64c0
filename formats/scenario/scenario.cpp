#include "formats/scenario/scenario.hpp"

#include <map>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/spelling.hpp"
#include "formats/documents/json_input.hpp"
#include "topology/visible_gpus.hpp"

namespace rankfit {
namespace {

using nlohmann::json;

/// Calls `read` with the member, if there is one; a failure names it.
template <class Read>
void with_member(const json& object, const char* key, Read read) {
  if (const auto member = object.find(key); member != object.end())
    in_context(key, [&] { read(*member); });
}

const std::string& text_of(const json& value) {
  if (!value.is_string()) refuse("a string is needed here, not this {}", value.type_name());
  return value.get_ref<const std::string&>();
}

int count_of(const json& value, int least, int most) {
  const auto parsed = value.is_string() ? parse_integer(trim(text_of(value))) : std::nullopt;
  if (!value.is_number() && !parsed)
    refuse("a number is needed here, not this {}", value.type_name());
  const double number = parsed ? *parsed : value.get<double>();
  if (number > most) refuse("{} is past the limit of {}", number, most);
  if (number < least || number != static_cast<int>(number))
    refuse("{} is not a whole number of {} or more", number, least);
  return static_cast<int>(number);
}

/// "0-3,8", 8 or [0, 1, "2-3"].
CpuSet numbers_of(const json& value) {
  if (value.is_string()) return CpuSet::parse(text_of(value));
  if (!value.is_array()) return {count_of(value, 0, limits::cpus - 1)};
  CpuSet all;
  for (const json& element : value) all |= numbers_of(element);
  return all;
}

CpuSet cpus_of(const json& value, const CpuSet& within, std::string_view owner) {
  CpuSet cpus = numbers_of(value);
  if (cpus.empty()) refuse("the list is empty");
  if (!within.includes(cpus))
    refuse("{} has no CPU {}; it has {}", owner, to_string(cpus - within), to_string(within));
  return cpus;
}

/// ["a", "b"] or "a,b".
std::vector<std::string> words_of(const json& value) {
  std::vector<std::string> words;
  if (value.is_array()) {
    for (const json& element : value) words.emplace_back(trim(text_of(element)));
  } else if (!trim(text_of(value)).empty()) {
    for (const std::string_view word : split(text_of(value), ',')) words.emplace_back(word);
  }
  return words;
}

std::vector<GpuId> gpus_of(const json& value, const Topology& topology) {
  std::vector<GpuId> ids;
  for (const std::string& word : words_of(value)) {
    const GpuId id = GpuId::parse(word);
    // A hint file may list a device only by its address.
    const bool is_listed = std::ranges::count(topology.facts().unidentified_devices, id.pci,
                                              &PciLocation::address) > 0;
    ids.push_back(is_listed ? id : topology.gpu(id).id);
  }
  return ids;
}

void read_audit_keys(const json& entry, const Topology& topology, RankReport& rank) {
  with_member(entry, "threads", [&](const json& threads) {
    if (!threads.is_array()) refuse("a list with the CPUs of each thread is needed here");
    for (const json& thread : threads)
      rank.state.threads.push_back(cpus_of(thread, rank.state.process.cpus, "the rank"));
  });
  with_member(entry, "memory", [&](const json& nodes) {
    rank.memory_policy = "bind";
    rank.state.memory_nodes = numbers_of(nodes).to_vector();
    for (const int id : rank.state.memory_nodes) {
      if (std::ranges::count(topology.facts().numa_nodes, id, &NumaNode::id) == 0)
        refuse("the machine has no NUMA node {}", id);
    }
  });
  with_member(entry, "nics", [&](const json& names) {
    rank.state.nics = words_of(names);
    for (const std::string& name : rank.state.nics) {
      if (std::ranges::none_of(topology.nics(),
                               [&](const Nic& nic) { return nic.answers_to(name); })) {
        refuse("the machine has no NIC {}", in_quotes(name));
      }
    }
  });
  with_member(entry, "denied",
              [&](const json& ids) { rank.state.devices.denied = gpus_of(ids, topology); });
}

void read_request(const json& entry, RankReport& rank) {
  for (const Option& option : placement_options()) {
    if (option.scope != Scope::rank) continue;
    const std::string key = spell(OptionStyle::fields, option.name);
    with_member(entry, key.c_str(), [&](const json& value) {
      const std::string text =
          value.is_string() ? text_of(value) : std::to_string(count_of(value, 0, limits::cpus));
      PlanOptions checked;
      option.field.set(checked, text);
      rank.asked.push_back({key, text});
    });
  }
}

RankReport read_rank(const json& entry, const Topology& topology) {
  require_object(entry, {"cpus", "gpus", "cpuset", "threads", "memory", "nics", "denied",
                         "cores_per_rank", "gpus_per_rank", "nics_per_rank"});
  RankReport rank{.nic_source = "the scenario"};
  ProcessFacts& process = rank.state.process;
  process.allowed = topology.allowed_cpus();
  with_member(entry, "cpuset", [&](const json& cpus) {
    process.allowed = cpus_of(cpus, topology.cpus(), "the machine");
  });
  process.cpus = process.allowed;
  with_member(entry, "cpus", [&](const json& cpus) {
    process.cpus = cpus_of(cpus, topology.cpus(), "the machine");
    cpus_of(cpus, process.allowed, "the cpuset");
  });
  if (!entry.contains("gpus")) rank.state.devices = visible_gpus_of(topology);
  with_member(entry, "gpus", [&](const json& ids) {
    rank.state.devices = visible_gpus_of(topology, gpus_of(ids, topology));
  });
  read_audit_keys(entry, topology, rank);
  read_request(entry, rank);
  return rank;
}

struct EntrySize {
  int nodes = 1;
  int ranks_each = 0;
};

EntrySize size_of(const json& entry) {
  require_object(entry, {"topology", "count", "host", "ranks"});
  for (const char* key : {"topology", "ranks"}) {
    if (!entry.contains(key)) refuse("the key '{}' is missing", key);
  }
  EntrySize size;
  with_member(entry, "count",
              [&](const json& count) { size.nodes = count_of(count, 1, limits::ranks); });
  with_member(entry, "ranks", [&](const json& ranks) {
    size.ranks_each = count_of(ranks.is_array() ? json(ranks.size()) : ranks, 1, limits::ranks);
  });
  return size;
}

template <class Visit>
void for_each_node(const json& entries, Visit visit) {
  for (std::size_t index = 0; index < entries.size(); ++index) {
    in_context(fmt::format("nodes[{}]", index), [&] { visit(entries[index]); });
  }
}

/// Runs before anything is built for a rank.
void check_total_ranks(const json& entries) {
  std::int64_t total = 0;
  for_each_node(entries, [&](const json& entry) {
    const EntrySize size = size_of(entry);
    total += std::int64_t{size.nodes} * size.ranks_each;
    if (total > limits::ranks) refuse("{} ranks are past the limit of {}", total, limits::ranks);
  });
}

class ScenarioReader {
 public:
  explicit ScenarioReader(const LoadMachine& load) : load_(load) {}

  ScenarioNode read_node(const json& entry) {
    const auto [count, each] = size_of(entry);
    ScenarioNode node{
        in_context("topology", [&] { return topology_of(text_of(entry["topology"])); })};
    const json& ranks = entry["ranks"];
    if (!ranks.is_array()) node.ranks.assign(each, read_rank(json::object(), node.topology));
    while (std::ssize(node.ranks) < each) {
      const std::size_t index = node.ranks.size();
      node.ranks.push_back(in_context(fmt::format("ranks[{}]", index),
                                      [&] { return read_rank(ranks[index], node.topology); }));
    }
    node.hosts = name_hosts(entry, count);
    return node;
  }

 private:
  Topology topology_of(const std::string& source) {
    if (trim(source).empty()) refuse("the source is empty");
    if (const auto known = topologies_.find(source); known != topologies_.end())
      return known->second;
    return topologies_.emplace(source, load_(source)).first->second;
  }

  std::vector<std::string> name_hosts(const json& entry, int count) {
    std::optional<std::string> name;
    with_member(entry, "host", [&](const json& value) { name = text_of(value); });
    std::vector<std::string> hosts;
    for (int copy = 0; copy < count; ++copy) {
      const std::string host =
          name && count == 1 ? *name : fmt::format("{}{}", name.value_or("node"), hosts_.size());
      if (!hosts_.insert(host).second) refuse("two nodes are named {}", in_quotes(host));
      hosts.push_back(host);
    }
    return hosts;
  }

  const LoadMachine& load_;
  std::map<std::string, Topology> topologies_;
  std::unordered_set<std::string> hosts_;
};

}  // namespace

std::vector<ScenarioNode> parse_scenario(std::string_view text, const LoadMachine& load) {
  const json document = parse_json(text);
  if (!document.contains("nodes") && (!document.is_object() || document.size() != 1)) {
    refuse("this is not a scenario: it has no \"nodes\"");
  }
  require_object(document, {"schema", "nodes"});
  with_member(document, "schema", [](const json& version) {
    if (version != 1) refuse("this rankfit reads version 1 only");
  });
  const auto entries = document.find("nodes");
  if (entries == document.end() || !entries->is_array() || entries->empty())
    refuse("\"nodes\" must be a list of one node or more");

  check_total_ranks(*entries);
  ScenarioReader reader(load);
  std::vector<ScenarioNode> nodes;
  for_each_node(*entries, [&](const json& entry) { nodes.push_back(reader.read_node(entry)); });
  return nodes;
}

}  // namespace rankfit
