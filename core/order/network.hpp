#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/job/host_index.hpp"

namespace rankfit::order {

/// Leaves room in an address for the host and the levels inside it.
inline constexpr int most_switch_levels = 12;

/// What the innermost groups of hosts are.
enum class DomainKind { leaf_switch, block, nvlink };

/// A network as a file describes it. Blocks and NVLink domains count as switches.
struct NetworkFacts {
  static constexpr int no_parent = -1;

  struct Switch {
    std::string name;
    int parent = no_parent;
  };
  struct Attachment {
    std::string host;
    int leaf = 0;              ///< the switch that it is connected to
    bool is_available = true;  ///< else only a job that names the host gets it
  };

  DomainKind domains = DomainKind::leaf_switch;
  std::vector<Switch> switches;
  std::vector<Attachment> attachments;  ///< of several for one host, the first counts
  std::vector<std::string> notes;       ///< what the file says and the tree cannot
};

/// The switches above each host, as a tree.
class Network {
 public:
  /// Refuses a network without hosts, and switches that form a loop or too many levels.
  explicit Network(NetworkFacts facts);

  [[nodiscard]] const NetworkFacts& facts() const { return facts_; }
  /// Those that a job may take without naming them, in the order given.
  [[nodiscard]] std::vector<std::string> available_hosts() const;
  /// Names the hosts that the network lacks, in an Error.
  void require(std::span<const std::string> hosts) const;
  /// The switches from the root down to a host that the network has.
  [[nodiscard]] std::vector<int> path_to(std::string_view host) const;
  /// The same numbers joined by dots, as in a Slot.
  [[nodiscard]] std::string switches_above(std::string_view host) const;

 private:
  NetworkFacts facts_;  // with one attachment for each host
  HostIndex index_;
};

/// Collects the switches of a network that is known by the path to each host.
class SwitchPaths {
 public:
  explicit SwitchPaths(NetworkFacts& facts) : facts_(facts) {}

  /// The last switch of `names`, which go from the root down. Those that are new are added.
  int add(std::span<const std::string> names);

 private:
  NetworkFacts& facts_;
  std::map<std::pair<int, std::string>, int> by_parent_and_name_;
};

}  // namespace rankfit::order
