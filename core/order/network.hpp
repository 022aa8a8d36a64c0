#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace rankfit::order {

/// The switches above each host, as a tree. Switches are numbered from 0.
class Network {
 public:
  static constexpr int no_parent = -1;

  struct Attachment {
    std::string host;
    int leaf = 0;  ///< the switch that it is connected to
  };

  /// `parents` has the switch above each switch, and no loop. Of the attachments of one host, in
  /// any letter case, the first counts.
  Network(std::vector<int> parents, std::vector<Attachment> attachments);

  /// In the order given.
  [[nodiscard]] const std::vector<std::string>& hosts() const { return hosts_; }
  /// The numbers of the switches from the root down, joined by dots. An unknown host is an Error.
  [[nodiscard]] std::string switches_above(std::string_view host) const;

 private:
  std::vector<int> parents_;
  std::vector<std::string> hosts_;
  std::unordered_map<std::string, int> leaf_of_;  // by the host's name in lower case
};

}  // namespace rankfit::order
