#include <algorithm>
#include <iterator>
#include <rankfit/testing/binder.hpp>

#include "base/posix/system_failure.hpp"

namespace rankfit::testing {

std::vector<int> FakeBinder::threads() const {
  std::vector<int> ids;
  ids.reserve(process_.threads.size());
  for (const auto& [id, mask] : process_.threads) ids.push_back(id);
  return ids;
}

std::optional<CpuSet> FakeBinder::affinity(int thread) const {
  const auto found = process_.threads.find(thread);
  if (found == process_.threads.end()) return std::nullopt;
  return found->second;
}

void FakeBinder::set_affinity(int thread, const CpuSet& cpus) {
  const auto found = process_.threads.find(thread);
  if (found == process_.threads.end()) return;
  const CpuSet granted = cpus & process_.permitted_cpus;
  if (granted.empty()) fail_to("bind to CPUs " + to_string(cpus), EINVAL);
  found->second = granted;
}

void FakeBinder::set_memory(const MemoryBinding& binding) {
  if (process_.refuses_memory_policy) fail_to("call set_mempolicy", EPERM);
  MemoryBinding granted{binding.policy, {}};
  std::ranges::set_intersection(binding.nodes, process_.permitted_nodes,
                                std::back_inserter(granted.nodes));
  if (granted.nodes.empty() && granted.policy != MemoryPolicy::none) {
    fail_to("call set_mempolicy", EINVAL);
  }
  process_.memory = std::move(granted);
}

}  // namespace rankfit::testing
