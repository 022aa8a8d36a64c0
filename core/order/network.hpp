#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/limits.hpp"

namespace rankfit::order {

/// The switches above each host, as a tree: of several parents, the first named counts.
class Network {
 public:
  /// Reads Slurm's topology.conf, of switches or of blocks, or what `scontrol show topology`
  /// prints.
  explicit Network(std::string_view topology_conf);

  /// In the order of the file.
  [[nodiscard]] const std::vector<std::string>& hosts() const { return hosts_; }
  /// Labels of the switches from the root down, joined by dots. An unknown host is an Error.
  [[nodiscard]] std::string switches_above(std::string_view host) const;

 private:
  struct Switch {
    std::string name;
    int parent = -1;
    bool defined = false;
  };

  void read_entry(std::string_view entry);
  int switch_named(std::string_view name);
  std::vector<std::string> names_in(std::string_view list);
  void check() const;

  std::vector<Switch> switches_;
  std::unordered_map<std::string, int> switch_index_;
  std::vector<std::string> hosts_;
  std::unordered_map<std::string, int> leaf_of_;  // by the host's name in lower case
  std::size_t names_read_ = 0;
  std::size_t name_bytes_left_ = limits::input_bytes;
};

}  // namespace rankfit::order
