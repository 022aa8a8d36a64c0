#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rankfit {

/// A host as the user names it, before its machine is read.
struct HostEntry {
  std::string name;
  std::optional<int> slots;
  std::optional<int> max_slots;
  std::string topology;  ///< a source, or empty for the job's
};

/// node0, node1 and so on.
inline std::vector<HostEntry> unnamed_hosts(int count) {
  std::vector<HostEntry> hosts(count);
  for (int index = 0; index < count; ++index) hosts[index].name = "node" + std::to_string(index);
  return hosts;
}

}  // namespace rankfit
