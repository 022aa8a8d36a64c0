#include "api/plan/load_hosts.hpp"

#include <filesystem>
#include <map>
#include <rankfit/load_topology.hpp>

#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {

std::vector<Host> hosts_of_entries(std::vector<HostEntry> entries, const std::string& hostfile,
                                   const std::function<Topology()>& usual) {
  const std::string file = printable(hostfile);
  const std::string folder = std::filesystem::path(hostfile).parent_path();
  std::map<std::string, Topology> topologies;
  std::vector<Host> hosts;
  for (HostEntry& entry : entries) {
    const std::string& source = entry.topology;
    if (!topologies.contains(source)) {
      const auto load = [&] { return load_topology(source, folder); };
      topologies.emplace(source, source.empty() ? usual() : in_context(file, load));
    }
    hosts.push_back({std::move(entry.name), topologies.at(source), entry.slots, entry.max_slots});
  }
  return hosts;
}

std::vector<Host> load_hosts(const std::function<Topology()>& usual, std::optional<int> nodes,
                             const std::string& hostfile, OptionStyle style) {
  if (nodes && !hostfile.empty()) {
    refuse("give {} or {}, not both", spell(style, "nodes"), spell(style, "hostfile"));
  }
  if (!hostfile.empty()) {
    const auto read = [&] { return parse_hostfile(read_input_file(hostfile)); };
    return hosts_of_entries(in_context(printable(hostfile), read), hostfile, usual);
  }
  std::vector<Host> hosts(nodes.value_or(1), {"", usual()});
  for (std::size_t index = 0; index < hosts.size(); ++index) {
    hosts[index].name = fmt::format("node{}", index);
  }
  return hosts;
}

}  // namespace rankfit
