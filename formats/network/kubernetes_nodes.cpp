#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "formats/documents/json_input.hpp"
#include "formats/network/network_file.hpp"

namespace rankfit::order {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, 3> nvlink_keys{"accelerator.topograph.run/domain",
                                                      "network.topology.nvidia.com/accelerator",
                                                      "nvidia.com/gpu.clique"};

/// The keys with which topograph and the clouds name switches, each from the top down.
std::vector<std::vector<std::string>> known_switch_keys() {
  std::vector<std::string> topograph;
  std::vector<std::string> aws;
  for (int level = 0, most = 8; level < most; ++level) {
    topograph.push_back(fmt::format("fabric.topograph.run/tier-{}", most - 1 - level));
    aws.push_back(fmt::format("topology.k8s.aws/network-node-layer-{}", level + 1));
  }
  return {topograph,
          {"network.topology.nvidia.com/core", "network.topology.nvidia.com/spine",
           "network.topology.nvidia.com/leaf"},
          aws,
          {"cloud.google.com/gce-topology-block", "cloud.google.com/gce-topology-subblock"},
          {"oci.oraclecloud.com/host.network_block_id", "oci.oraclecloud.com/host.rack_id"}};
}

const json& field(const json& object, std::initializer_list<std::string_view> path) {
  static const json missing;
  const json* value = &object;
  for (const std::string_view key : path) {
    const auto found = value->find(key);
    if (found == value->end()) return missing;
    value = &*found;
  }
  return *value;
}

std::string text_of(const json& value) { return value.is_string() ? value.get<std::string>() : ""; }

struct KubernetesNode {
  explicit KubernetesNode(const json& item)
      : name(text_of(field(item, {"metadata", "name"}))),
        labels(&field(item, {"metadata", "labels"})),
        is_ready(field(item, {"spec", "unschedulable"}) != true) {
    if (const std::string kind = text_of(field(item, {"kind"}));
        name.empty() || (!kind.empty() && kind != "Node"))
      refuse("this JSON is not what kubectl get nodes -o json prints");
    for (const json& condition : field(item, {"status", "conditions"})) {
      if (field(condition, {"type"}) == "Ready" && field(condition, {"status"}) != "True")
        is_ready = false;
    }
    for (const char* resource : {"nvidia.com/gpu", "amd.com/gpu"})
      has_gpus =
          has_gpus || parse_integer(text_of(field(item, {"status", "allocatable", resource}))) > 0;
  }

  [[nodiscard]] std::string label(std::string_view key) const {
    return text_of(field(*labels, {key}));
  }

  std::string name;
  const json* labels;
  bool is_ready;
  bool has_gpus = false;
};

class LabelledNodes {
 public:
  explicit LabelledNodes(const json& list) {
    if (!list.contains("items")) nodes_.emplace_back(list);
    for (const json& item : field(list, {"items"})) nodes_.emplace_back(item);
  }

  void use_known_keys() {
    for (const std::vector<std::string>& keys : known_switch_keys()) {
      std::ranges::copy_if(keys, std::back_inserter(switch_keys_),
                           [&](const std::string& key) { return is_used(key); });
      if (!switch_keys_.empty()) break;
    }
    const auto* const nvlink =
        std::ranges::find_if(nvlink_keys, [&](std::string_view key) { return is_used(key); });
    if (nvlink != nvlink_keys.end()) nvlink_key_ = *nvlink;
    if (switch_keys_.empty() && nvlink_key_.empty())
      refuse("no node has a known label for its switches; list the keys with --node-labels");
  }

  void use_keys(std::span<const std::string> keys) {
    for (const std::string& key : keys) {
      if (!is_used(key)) refuse("no node has the label {}", in_quotes(key));
      // Kueue's lists end in the host itself.
      if (key == "kubernetes.io/hostname") continue;
      if (std::ranges::find(nvlink_keys, key) == nvlink_keys.end()) {
        switch_keys_.push_back(key);
      } else {
        nvlink_key_ = key;
      }
    }
  }

  [[nodiscard]] NetworkFacts network() const {
    NetworkFacts facts;
    const bool has_domains = joins_nodes(nvlink_key_);
    if (has_domains) facts.domains = DomainKind::nvlink;
    const bool any_has_gpus = std::ranges::any_of(nodes_, &KubernetesNode::has_gpus);
    SwitchPaths paths(facts);
    std::map<std::string, std::vector<std::string>> above_domain;
    std::set<std::string> spread_domains;
    std::vector<std::string> unlabelled;
    std::vector<std::string> unavailable;
    for (const KubernetesNode& node : nodes_) {
      std::vector<std::string> path;
      for (const std::string& key : switch_keys_) {
        if (std::string name = node.label(key); !name.empty()) path.push_back(std::move(name));
      }
      const std::string domain = node.label(nvlink_key_);
      if (!domain.empty() && has_domains) {
        const std::vector<std::string>& above =
            above_domain.try_emplace(domain, path).first->second;
        if (above != path) spread_domains.insert(domain);
        path = above;
      }
      if (!domain.empty() && (has_domains || path.empty())) path.push_back(domain);
      if (path.empty()) {
        unlabelled.push_back(node.name);
        continue;
      }
      const bool is_available = node.is_ready && node.has_gpus == any_has_gpus;
      if (!is_available) unavailable.push_back(node.name);
      facts.attachments.push_back({node.name, paths.add(path), is_available});
    }
    const auto note = [&](std::string_view words, const std::vector<std::string>& names) {
      if (!names.empty()) facts.notes.push_back(fmt::format("{}: {}", words, some_names(names)));
    };
    note("nodes without the network's labels are left out", unlabelled);
    note("nodes that are cordoned, not ready or without GPUs are used only if you name them",
         unavailable);
    note("an NVLink domain under several switches counts under those of its first node",
         {spread_domains.begin(), spread_domains.end()});
    return facts;
  }

 private:
  [[nodiscard]] bool is_used(std::string_view key) const {
    return std::ranges::any_of(nodes_, [&](const auto& node) { return !node.label(key).empty(); });
  }

  /// Hosts without NVLink between them may each report a domain of their own.
  [[nodiscard]] bool joins_nodes(std::string_view key) const {
    std::set<std::string> seen;
    return std::ranges::any_of(nodes_, [&](const KubernetesNode& node) {
      return !node.label(key).empty() && !seen.insert(node.label(key)).second;
    });
  }

  std::vector<KubernetesNode> nodes_;
  std::vector<std::string> switch_keys_;
  std::string nvlink_key_;
};

}  // namespace

Network parse_kubernetes_nodes(std::string_view text, std::span<const std::string> keys) {
  const json list = parse_json(text);
  LabelledNodes nodes(list);
  if (keys.empty()) {
    nodes.use_known_keys();
  } else {
    nodes.use_keys(keys);
  }
  return Network(nodes.network());
}

}  // namespace rankfit::order
