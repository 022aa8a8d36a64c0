#pragma once

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

struct ScenarioRank {
  ProcessFacts process;  ///< without its host
  VisibleGpus devices;
  std::vector<CpuSet> threads;                   ///< each OpenMP thread's CPUs, if given
  std::optional<std::vector<int>> memory_nodes;  ///< the NUMA nodes that its memory is bound to
  std::vector<std::string> nics;                 ///< those that it is said to use
  std::vector<OptionSetting> request;            ///< its own numbers of cores, GPUs and NICs

  /// The job's options, with those that this rank has for itself.
  [[nodiscard]] PlanOptions own(PlanOptions options) const;
};

/// Nodes that are alike.
struct ScenarioNode {
  Topology topology;
  std::vector<std::string> hosts;
  std::vector<ScenarioRank> ranks;  ///< of each host
};

/// Parses the format of docs/formats.md. Paths in it are relative to `folder`. A fault is an Error
/// of kind input that names its place and cause.
std::vector<ScenarioNode> parse_scenario(std::string_view text, const std::string& folder);

/// The same for a file, whose name is added to each error.
std::vector<ScenarioNode> read_scenario(const std::string& path);

}  // namespace rankfit
