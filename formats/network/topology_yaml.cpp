#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "core/options/values.hpp"
#include "formats/documents/yaml_input.hpp"
#include "formats/network/network_file.hpp"
#include "formats/network/slurm_topology.hpp"

namespace rankfit::order {
namespace {

template <class Work>
auto at_line_of(const YamlValue& value, Work work) {
  return in_context(fmt::format("line {}", value.line), work);
}

/// A map of topology.yaml, whose keys are all known.
class YamlFields {
 public:
  YamlFields(const YamlValue& map, std::initializer_list<std::string_view> known)
      : line_(map.line) {
    if (map.kind != YamlValue::Kind::map)
      refuse("line {}: 'key: value' is expected, such as '{}:'", map.line, *known.begin());
    for (const auto& [key, value] : map.entries) {
      if (std::ranges::find(known, key->text) == known.end()) {
        refuse("line {}: there is no key {} here{}", key->line, in_quotes(key->text),
               suggestion(key->text, known));
      }
      if (!values_.emplace(key->text, value.get()).second)
        refuse("line {}: the key {} is given twice", key->line, in_quotes(key->text));
    }
  }

  /// Null for a key that is missing or has no value.
  [[nodiscard]] const YamlValue* find(std::string_view key) const {
    const auto entry = values_.find(key);
    return entry == values_.end() || entry->second->kind == YamlValue::Kind::null ? nullptr
                                                                                  : entry->second;
  }

  [[nodiscard]] std::span<const YamlValue::Pointer> list(std::string_view key) const {
    const YamlValue* value = find(key);
    if (value == nullptr || value->kind != YamlValue::Kind::list)
      refuse("line {}: '{}' must be a list, with '- ' before each entry", line_, key);
    return value->items;
  }

  /// One text, or those of a list joined by commas; "" without the key.
  [[nodiscard]] std::string text(std::string_view key) const {
    const YamlValue* value = find(key);
    if (value == nullptr) return "";
    std::string joined = value->text;
    bool is_text = value->entries.empty();
    for (const YamlValue::Pointer& item : value->items) {
      is_text = is_text && item->kind == YamlValue::Kind::text;
      add_item(joined, ",", item->text);
      if (joined.size() > limits::input_bytes) refuse("line {}: the list is too long", value->line);
    }
    if (!is_text) refuse("line {}: '{}' is neither text nor a list of texts", value->line, key);
    return joined;
  }

  [[nodiscard]] std::string name(std::string_view key) const {
    std::string name = text(key);
    if (name.empty()) refuse("line {}: '{}' is missing", line_, key);
    // An alias could repeat one long name for every switch.
    constexpr std::size_t longest = 255;
    if (name.size() > longest) refuse("line {}: the name has more than {} bytes", line_, longest);
    return name;
  }

  [[nodiscard]] int line() const { return line_; }

 private:
  int line_;
  std::map<std::string_view, const YamlValue*> values_;
};

Network tree_of(const YamlValue& tree, SlurmTopology topology) {
  const YamlFields all(tree, {"switches"});
  for (const auto& entry : all.list("switches")) {
    const YamlFields fields(*entry, {"switch", "children", "nodes"});
    const std::string name = fields.name("switch");
    const std::string children = fields.text("children");
    const std::string nodes = fields.text("nodes");
    at_line_of(*entry, [&] { topology.add_switch(name, children, nodes); });
  }
  return std::move(topology).network();
}

Network blocks_of(const YamlValue& block, SlurmTopology topology) {
  const YamlFields all(block, {"blocks", "block_sizes"});
  for (const auto& entry : all.list("blocks")) {
    const YamlFields fields(*entry, {"block", "nodes"});
    const std::string name = fields.name("block");
    const std::string nodes = fields.text("nodes");
    at_line_of(*entry, [&] { topology.add_block(name, nodes); });
  }
  if (const std::string sizes = all.text("block_sizes"); !sizes.empty())
    at_line_of(*all.find("block_sizes"), [&] { topology.set_block_sizes(sizes); });
  return std::move(topology).network();
}

bool is_default(const YamlFields& topology) {
  const std::string text = topology.text("cluster_default");
  return !text.empty() &&
         at_line_of(*topology.find("cluster_default"), [&] { return parse_switch(text); });
}

const YamlFields& chosen_topology(const std::vector<YamlFields>& topologies,
                                  std::string_view name) {
  std::vector<std::string> names;
  for (const YamlFields& topology : topologies) {
    names.push_back(topology.name("topology"));
    if (name.empty() ? topologies.size() == 1 || is_default(topology) : names.back() == name)
      return topology;
  }
  refuse("{}; choose one of {} with --topology-name",
         name.empty() ? "no topology is the cluster's default"
                      : "there is no topology " + in_quotes(name),
         some_names(names));
}

}  // namespace

std::optional<Network> parse_topology_yaml(const std::string& text, std::string_view name) try {
  const std::vector<YamlValue::Pointer> documents = parse_yaml(text);
  if (documents.size() > 1)
    refuse("line {}: a second document starts here; remove the --- before it", documents[1]->line);
  if (documents.empty() || documents.front()->items.empty())
    refuse("topology.yaml is a list of topologies, each starting with '- topology: NAME'");
  const std::initializer_list<std::string_view> keys{
      "topology", "cluster_default", "tree", "block", "flat", "ring", "torus3d"};
  std::vector<YamlFields> topologies;
  for (const auto& entry : documents.front()->items) topologies.emplace_back(*entry, keys);

  const YamlFields& topology = chosen_topology(topologies, name);
  const std::string quoted = in_quotes(topology.name("topology"));
  std::vector<std::string_view> types;
  for (const std::string_view type : std::span(keys).subspan(2)) {
    const YamlValue* value = topology.find(type);
    if (value != nullptr && to_lower(value->text) != "false") types.push_back(type);
  }
  if (types.size() != 1)
    refuse("line {}: the topology {} must have one of tree, block and flat", topology.line(),
           quoted);
  SlurmTopology empty;
  if (name.empty() && topologies.size() > 1)
    empty.add_note(
        fmt::format("the default topology {} is used; --topology-name chooses another", quoted));
  if (types.front() == "tree") return tree_of(*topology.find("tree"), std::move(empty));
  if (types.front() == "block") return blocks_of(*topology.find("block"), std::move(empty));
  if (types.front() == "flat") return std::nullopt;
  refuse(
      "the topology {} is a {}, and only trees and blocks can be used; choose another with "
      "--topology-name",
      quoted, types.front() == "ring" ? "ring" : "torus");
} catch (const YamlSyntaxError& error) {
  refuse("line {}: this is not YAML: {}", error.line, printable(error.what()));
}

}  // namespace rankfit::order
