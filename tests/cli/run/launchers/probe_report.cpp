#include "tests/cli/run/launchers/probe_report.hpp"

#include <fmt/ranges.h>
#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>
#include <rankfit/live_devices.hpp>
#include <set>

namespace rankfit::tests {
namespace {

/// The NUMA nodes on which fresh pages land.
std::set<int> page_nodes() {
  constexpr std::size_t page = 4096;
  std::vector<char> memory(256 * page, 1);
  std::set<int> nodes;
  for (std::size_t at = 0; at < memory.size(); at += page) {
    int node = 0;
    const unsigned long flags = MPOL_F_NODE | MPOL_F_ADDR;
    if (::syscall(SYS_get_mempolicy, &node, nullptr, 0UL, &memory[at], flags) == 0) {
      nodes.insert(node);
    }
  }
  return nodes;
}

/// "default", "bind:1", "interleave:0-1".
std::string memory_policy() {
  std::string address;
  std::string policy;
  std::ifstream("/proc/self/numa_maps") >> address >> policy;
  return policy;
}

/// What a program that asks the driver would see.
std::vector<std::string> gpus_by_ordinal() {
  const VisibleGpus visible = live_devices(DeviceDiscovery::driver)->visible_gpus();
  std::vector<std::string> ids;
  ids.reserve(visible.gpus.size());
  for (const VisibleGpu& gpu : visible.gpus) ids.push_back(to_string(gpu.id));
  return ids;
}

std::vector<std::string> variables() {
  std::vector<std::string> members;
  for (const char* name : {"RANKFIT_CPUS", "RANKFIT_GPUS", "RANKFIT_NICS", "OMP_NUM_THREADS",
                           "MV2_ENABLE_AFFINITY", "CUDA_VISIBLE_DEVICES", "UCX_NET_DEVICES"}) {
    const char* const value = std::getenv(name);
    if (value != nullptr) members.push_back(fmt::format(R"("{}":"{}")", name, value));
  }
  return members;
}

}  // namespace

std::string kernel_mask() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "Cpus_allowed_list:" && status >> word) return word;
  }
  return "";
}

int report(int rank, int size, const std::string& mask_at_start) try {
  const std::string mask = kernel_mask();
  fmt::print(R"({{"rank":{},"size":{},"mask_at_start":"{}","mask":"{}","cpus":[{}],"gpus":"{}",)"
             R"("pages":[{}],"policy":"{}","env":{{{}}}}})"
             "\n",
             rank, size, mask_at_start, mask, fmt::join(CpuSet::parse(mask).to_vector(), ","),
             fmt::join(gpus_by_ordinal(), ","), fmt::join(page_nodes(), ","), memory_policy(),
             fmt::join(variables(), ","));
  return std::fflush(stdout);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

}  // namespace rankfit::tests
