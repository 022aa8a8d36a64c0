#pragma once

// Readers of networks. Bad text is an Error of kind input that gives the line and the cause.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/order/network.hpp"

namespace rankfit::order {

/// Finds a file that topology.conf includes, and returns its text.
using ReadIncluded = std::function<std::string(std::string_view name)>;

struct NetworkChoices {
  std::string topology_name;             ///< of topology.yaml
  std::vector<std::string> node_labels;  ///< of Kubernetes
  ReadIncluded read_included;
};

/// Reads any of the formats below. A flat topology gives nothing.
std::optional<Network> parse_network(const std::string& text, const NetworkChoices& choices = {});

/// Slurm's topology.conf, of switches or of blocks, or what `scontrol show topology` prints.
Network parse_topology_conf(std::string_view text, const ReadIncluded& read_included = {});

/// The topology with this name in Slurm's topology.yaml, or else the cluster's default.
std::optional<Network> parse_topology_yaml(const std::string& text, std::string_view name);

/// What ibnetdiscover prints. Leaves that share a host, as rails do, count as one.
Network parse_ibnetdiscover(std::string_view text);

/// What `kubectl get nodes -o json` prints. `keys` are the labels that name a node's switches from
/// the top down; if there are none, the known ones are used.
Network parse_kubernetes_nodes(std::string_view text, std::span<const std::string> keys);

}  // namespace rankfit::order
