#include "core/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/audit/finding_set.hpp"
#include "core/audit/finding_table.hpp"
#include "core/compare/differences.hpp"

namespace rankfit {
namespace {

struct KindOfNodes {
  NodeKind kind;
  std::vector<int> nodes;
};

/// A node whose source does not tell a model joins the likeliest kind that it may be of.
std::vector<KindOfNodes> sort_into_kinds(std::span<const ExaminedNode> nodes) {
  std::map<NodeKind, std::vector<int>> equal;
  for (int index = 0; index < std::ssize(nodes); ++index) {
    if (nodes[index].traits) equal[nodes[index].traits->kind].push_back(index);
  }
  std::vector<KindOfNodes> groups;
  groups.reserve(equal.size());
  for (auto& [kind, members] : equal) groups.push_back({kind, std::move(members)});
  std::ranges::stable_sort(groups, {}, [](const KindOfNodes& group) {
    return std::tuple(group.kind.cpu.empty(), group.kind.gpu_ids.empty(), -std::ssize(group.nodes));
  });

  std::vector<KindOfNodes> kinds;
  for (KindOfNodes& group : groups) {
    const auto distance = [&](const KindOfNodes& known) {
      return std::pair(!may_be_alike(known.kind, group.kind), known.kind.cores != group.kind.cores);
    };
    const auto nearest = std::ranges::min_element(kinds, {}, distance);
    if (nearest == kinds.end() || distance(*nearest).first) {
      kinds.push_back(std::move(group));
    } else {
      nearest->nodes.insert(nearest->nodes.end(), group.nodes.begin(), group.nodes.end());
    }
  }
  for (KindOfNodes& kind : kinds) std::ranges::sort(kind.nodes);
  std::ranges::stable_sort(kinds, {},
                           [](const KindOfNodes& one) { return -std::ssize(one.nodes); });
  return kinds;
}

/// A node that knows a trait.
struct Holder {
  int node = 0;
  const Trait* trait = nullptr;
};

/// A majority includes the median. Of two, this is the one that has more.
Holder median_of(Aspect aspect, std::vector<Holder> holders) {
  const auto median = [](auto& list, auto projection) {
    const auto middle = list.begin() + std::ssize(list) / 2;
    std::ranges::nth_element(list, middle, {}, projection);
    return *middle;
  };
  // A node that lacks a device must not set the standard for the others' devices.
  const auto devices = [](const Holder& holder) { return holder.trait->size(); };
  const std::size_t usual = devices(median(holders, devices));
  std::vector<std::pair<decltype(order_of(aspect, {})), int>> ordered;
  for (int index = 0; index < std::ssize(holders); ++index) {
    if (devices(holders[index]) == usual)
      ordered.emplace_back(order_of(aspect, *holders[index].trait), index);
  }
  return holders[median(ordered, std::identity()).second];
}

class Comparer {
 public:
  Comparer(std::span<const ExaminedNode> nodes, FindingSet& findings)
      : nodes_(nodes), findings_(findings), differs_in_(nodes.size()) {}

  void with_majority(const std::vector<int>& members) {
    for (const auto& [key, holders] : holders_among(members)) {
      const Holder usual = median_of(key.aspect, holders);
      const auto found = differing(key, holders, *usual.trait);
      const std::size_t agreeing = holders.size() - found.size();
      const bool has_majority = agreeing > 1 && 2 * agreeing > holders.size();
      report(key.aspect, found, has_majority ? nullptr : &nodes_[usual.node].host);
    }
  }

  void with_expected(const KindOfNodes& kind, const NodeTraits& expected) {
    std::vector<int> members;
    for (const int node : kind.nodes) {
      const NodeKind& own = nodes_[node].traits->kind;
      if (may_be_alike(own, expected.kind)) {
        members.push_back(node);
        continue;
      }
      findings_.add(
          finding_for("node-differs", {node},
                      fmt::format("it has {}, not {}", to_string(own), to_string(expected.kind))));
    }
    for (const auto& [key, holders] : holders_among(members)) {
      if (const auto usual = expected.traits.find(key); usual != expected.traits.end())
        report(key.aspect, differing(key, holders, usual->second), nullptr);
    }
  }

 private:
  using DifferingNodes = std::vector<std::pair<int, std::vector<Difference>>>;

  [[nodiscard]] std::map<TraitKey, std::vector<Holder>> holders_among(
      const std::vector<int>& members) const {
    std::map<TraitKey, std::vector<Holder>> holders;
    for (const int node : members) {
      for (const auto& [key, trait] : nodes_[node].traits->traits)
        holders[key].push_back({node, &trait});
    }
    return holders;
  }

  static DifferingNodes differing(const TraitKey& key, const std::vector<Holder>& holders,
                                  const Trait& usual) {
    DifferingNodes found;
    for (const auto& [node, trait] : holders) {
      if (auto list = differences(key, *trait, usual); !list.empty())
        found.emplace_back(node, std::move(list));
    }
    return found;
  }

  /// `lone_reference` is the node that they were compared with, if no majority is like it.
  void report(Aspect aspect, const DifferingNodes& found, const std::string* lone_reference) {
    for (const auto& [node, list] : found) {
      const bool is_explained = !(differs_in_[node] & causes_of(aspect)).empty();
      differs_in_[node] = differs_in_[node] | EnumSet{aspect};
      if (is_explained) continue;
      for (const Difference& difference : list) {
        Finding finding = finding_for("node-differs", {node}, difference.words);
        if (lone_reference != nullptr)
          finding.message +=
              fmt::format("; compared with {}, as there is no clear majority", *lone_reference);
        if (lone_reference != nullptr || !difference.falls_short) finding.severity = Severity::note;
        findings_.add(finding);
      }
    }
  }

  std::span<const ExaminedNode> nodes_;
  FindingSet& findings_;
  std::vector<EnumSet<Aspect>> differs_in_;
};

}  // namespace

void name_apart(std::span<ExaminedNode> nodes, std::span<const std::string> paths) {
  const auto stem = [](std::string_view path) {
    path = path.substr(0, path.find_last_not_of('/') + 1);
    path = path.substr(path.rfind('/') + 1);
    return path.substr(0, path.rfind('.'));
  };
  for (const bool by_whole_path : {false, true}) {
    std::map<std::string, int> uses;
    for (const ExaminedNode& node : nodes) ++uses[node.host];
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      if (uses[nodes[at].host] > 1) nodes[at].host = by_whole_path ? paths[at] : stem(paths[at]);
    }
  }
}

ExaminedNode examined(std::string host, const Topology& topology) {
  return {std::move(host), std::make_shared<NodeTraits>(traits_of(topology))};
}

std::vector<std::string> Comparison::hosts_of(std::span<const int> nodes) const {
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const int node : nodes) names.push_back(hosts[node]);
  return names;
}

std::vector<int> Comparison::faulty_nodes() const {
  std::set<int> nodes;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::warning)
      nodes.insert(finding.ranks.begin(), finding.ranks.end());
  }
  return {nodes.begin(), nodes.end()};
}

std::vector<int> Comparison::variants() const {
  std::vector<int> numbers(hosts.size(), 0);
  int highest = 0;
  const auto set_apart = [&](const std::vector<int>& nodes) {
    std::map<int, int> renumbered;
    for (const int node : nodes) {
      const auto [entry, is_new] = renumbered.try_emplace(numbers[node], highest + 1);
      if (is_new) ++highest;
      numbers[node] = entry->second;
    }
  };
  for (const Kind& kind : kinds) set_apart(kind.nodes);
  for (const Finding& finding : findings) set_apart(finding.ranks);
  return numbers;
}

Comparison compare_nodes(std::span<const ExaminedNode> nodes, const ExaminedNode* expected) {
  Comparison comparison{.expected = expected != nullptr ? expected->host : ""};
  FindingSet findings;
  for (const ExaminedNode& node : nodes) {
    const auto index = static_cast<int>(comparison.hosts.size());
    if (!node.traits) findings.add(finding_for("driver-hangs", {index}, node.failure));
    comparison.hosts.push_back(node.host);
  }
  Comparer comparer(nodes, findings);
  const std::vector<KindOfNodes> kinds = sort_into_kinds(nodes);
  for (const KindOfNodes& kind : kinds) {
    comparison.kinds.push_back({to_string(kind.kind), kind.nodes});
    if (expected != nullptr) {
      comparer.with_expected(kind, *expected->traits);
    } else if (kind.nodes.size() > 1) {
      comparer.with_majority(kind.nodes);
    } else if (kinds.size() > 1) {
      findings.add(finding_for(
          "node-alone", kind.nodes,
          fmt::format("no other node has {}, so it is compared with none", to_string(kind.kind))));
    }
  }
  comparison.findings = std::move(findings).sorted();
  return comparison;
}

}  // namespace rankfit
