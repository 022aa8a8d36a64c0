#include "formats/network/network_file.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::order {
namespace {

/// The text from the first line that is neither blank nor a comment.
std::string_view after_comments(std::string_view text) {
  for (text = trim(text); text.starts_with('#');)
    text = trim(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  return text;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

std::optional<Network> parse_network(const std::string& text, const NetworkChoices& choices) {
  const std::string_view start = after_comments(text);
  const bool is_kubernetes = start.starts_with('{');
  const bool is_yaml = starts_with_any(start, {"-", "[", "%YAML", "topology:"});
  if (start.starts_with("apiVersion:"))
    refuse("this is Kubernetes' YAML; save the nodes with kubectl get nodes -o json");
  if (!choices.topology_name.empty() && !is_yaml)
    refuse("--topology-name chooses from a topology.yaml, and this is not one");
  if (!choices.node_labels.empty() && !is_kubernetes)
    refuse("--node-labels is for the output of kubectl get nodes -o json, and this is not that");

  if (is_kubernetes) return parse_kubernetes_nodes(text, choices.node_labels);
  if (is_yaml) return parse_topology_yaml(text, choices.topology_name);
  if (starts_with_any(start,
                      {"vendid=", "Switch ", "Switch\t", "Chassis ", "Non-Chassis ", "ibwarn:"}))
    return parse_ibnetdiscover(text);
  return parse_topology_conf(text, choices.read_included);
}

}  // namespace rankfit::order
