#pragma once

#include <rankfit/load_topology.hpp>
#include <vector>

#include "tests/support/support.hpp"

namespace rankfit::tests {

/// A sys/ tree as a recent kernel writes it: two sockets, each a NUMA node with two cores of two
/// threads. Socket 0 has the CPUs 0-1,4-5.
class FakeSysfs {
 public:
  FakeSysfs();

  [[nodiscard]] std::string root() const { return folder_.path(); }
  [[nodiscard]] Topology load() const { return load_topology(root()); }

  void write(const std::string& path, const std::string& line) const;
  void remove(const std::string& path) const;
  void link(const std::string& path, const std::string& target) const;
  /// Writes a file of each of the CPUs.
  void write_for(const CpuSet& cpus, const std::string& name, const std::string& line) const;

  /// Adds the device at sys/devices/`path`, with an x16 Gen4 link on it and on each bridge above.
  /// `ids` is class, vendor and device: "030200 10de 20b0". Returns its folder.
  std::string add_device(const std::string& path, const std::string& ids, int numa) const;
  /// Gives a device a verbs name with one port.
  void add_verbs(const std::string& device, const std::string& name, const std::string& state,
                 const std::string& rate, const std::string& layer) const;

 private:
  TempDir folder_;
};

inline const std::string cpu_folder = "sys/devices/system/cpu/";
inline const std::string node_folder = "sys/devices/system/node/";

/// "0-1 2-3"
std::string spelt(const std::vector<CpuSet>& sets);
std::string gpu_ids(const Topology& topology);
/// The links between gpus(), by their indexes: "0-1 NVLink 50000 x2; 0-2 xGMI 64000".
std::string link_words(const Topology& topology);
const Nic& nic_named(const Topology& topology, std::string_view name);
/// "PIX 24000"
std::string path_words(const Topology& topology, std::string_view gpu, std::string_view nic);

}  // namespace rankfit::tests
