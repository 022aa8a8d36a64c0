#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/order/network.hpp"
#include "core/order/slots.hpp"

namespace rankfit::order {

/// The hosts that a job may use, with the switches above them. Hosts are known by their index.
class HostTree {
 public:
  HostTree() = default;
  /// The network must have the hosts. Without one, they are all equally far apart.
  HostTree(std::vector<std::string> hosts, const Network* network);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] int size() const { return static_cast<int>(names_.size()); }
  /// The levels of switches. Level 0 has the innermost domains.
  [[nodiscard]] int levels() const { return static_cast<int>(switch_at_.size()); }
  [[nodiscard]] int switch_at(int level, int host) const { return switch_at_[level][host]; }
  /// How many switches of the level these hosts are under.
  [[nodiscard]] int count_switches(int level, std::span<const int> hosts) const;
  /// The lowest level at which two hosts have the same switch, or levels().
  [[nodiscard]] int meeting_level(int one, int other) const;
  [[nodiscard]] DomainKind domain_kind() const { return domain_kind_; }
  [[nodiscard]] const std::string& domain_name(int host) const {
    return switch_names_[switch_at(0, host)];
  }
  /// "leaf switch", "NVLink domain" or "level-2 switch", or their plurals.
  [[nodiscard]] std::string level_noun(int level, bool plural) const;
  /// `each` slots on each of these hosts.
  [[nodiscard]] Slots slots_on(std::span<const int> hosts, int each = 1) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::vector<int>> switch_at_;
  std::vector<std::string> switch_names_;
  DomainKind domain_kind_ = DomainKind::leaf_switch;
};

/// The network that the addresses of slots describe.
Network network_of(const Slots& slots);

}  // namespace rankfit::order
