#pragma once

// Other processes, read from /proc and /sys and never changed. A process may end at any moment, and
// another user's is mostly closed, so what cannot be read is empty.

#include <chrono>
#include <map>
#include <set>

#include "backends/topology_source/sysfs/tree.hpp"
#include "base/environment.hpp"
#include "core/audit/activity.hpp"
#include "core/audit/find_ranks.hpp"

namespace rankfit {

/// By pid. Processes that have ended and wait for their parents are left out.
std::map<int, ProcessEntry> list_processes(const std::string& root_folder);

std::vector<ThreadSample> sample_threads(const sysfs::Tree& root, int pid);

/// The CPUs of its cpuset, under cgroup v1 or v2.
std::optional<CpuSet> cpuset_of(const sysfs::Tree& root, int pid);

struct ProcessMemory {
  std::string policy;  ///< "bind", "preferred" or "interleave"; empty for the kernel's default
  std::vector<int> policy_nodes;
  std::vector<int> allowed_nodes;
  /// Its own pages by NUMA node. Those of files lie wherever their first reader was.
  std::map<int, long long> bytes;
};

ProcessMemory memory_of_process(const sysfs::Tree& root, int pid);

/// Where its descriptors lead: "/dev/nvidia0", "socket:[4711]".
std::set<std::string> open_files(const sysfs::Tree& root, int pid);

/// The TCP ports that it listens on.
std::set<int> listening_ports(const sysfs::Tree& root, int pid);

}  // namespace rankfit
