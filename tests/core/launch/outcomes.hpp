#pragma once

#include <string>
#include <vector>

#include "core/launch/program_environment.hpp"

namespace rankfit::tests {

/// GPU `index` of a node: on bus index + 1, with the UUID "GPU-<index>".
inline VisibleGpu nth_gpu(int index, Vendor vendor = Vendor::nvidia) {
  return {.id = {{.bus = static_cast<std::uint8_t>(index + 1)}},
          .vendor = vendor,
          .uuid = "GPU-" + std::to_string(index),
          .runtime_index = std::to_string(index)};
}

/// Adds a rank that held and got two cores of a node of 64, and has these ordinals of `visible`.
inline void add_rank(NodeOutcome& node, const std::vector<VisibleGpu>& visible = {},
                     const std::vector<int>& ordinals = {}) {
  const int rank = static_cast<int>(node.facts.size());
  const CpuSet cpus{2 * rank, 2 * rank + 1};
  node.facts.push_back({rank, {"node0", cpus, CpuSet::parse("0-63")}, {.gpus = visible}});
  node.plan.ranks.push_back({.rank = rank, .local_rank = rank, .cpus = cpus, .cores = 2});
  for (const int ordinal : ordinals) {
    node.plan.ranks.back().gpus.push_back({.id = visible[ordinal].id, .ordinal = ordinal});
  }
}

inline std::vector<VisibleGpu> three_gpus(Vendor vendor = Vendor::nvidia) {
  return {nth_gpu(0, vendor), nth_gpu(1, vendor), nth_gpu(2, vendor)};
}

/// "A=1 -B": A is set and B is unset. The codes of any findings follow.
inline std::string spelt(const EnvironmentChanges& changes) {
  std::string text;
  for (const auto& [name, value] : changes.variables) {
    text.append(text.empty() ? "" : " ").append(value ? name + '=' + *value : '-' + name);
  }
  for (const Finding& finding : changes.findings) text.append(" !").append(finding.code);
  return text;
}

}  // namespace rankfit::tests
