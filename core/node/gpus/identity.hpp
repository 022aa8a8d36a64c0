#pragma once

#include <rankfit/sources.hpp>
#include <span>
#include <vector>

namespace rankfit {

struct IdentifiedGpus {
  std::vector<Gpu> gpus;  ///< each once, in PCI order
  /// For each visible list: by ordinal, an index into `gpus`.
  std::vector<std::vector<int>> lists;
};

/// Finds out which entries of several visible lists are the same GPU, by UUID and id.
IdentifiedGpus identify_gpus(const Topology& topology,
                             std::span<const std::span<const VisibleGpu>> visible);

}  // namespace rankfit
