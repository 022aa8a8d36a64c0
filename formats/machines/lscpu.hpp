#pragma once

#include <cstdint>
#include <optional>
#include <rankfit/topology.hpp>
#include <string_view>

namespace rankfit {

/// What the output of `lscpu` says, which people often cut down to a few lines.
struct Lscpu {
  CpuSet cpus;  ///< online; empty if unknown
  std::vector<NumaNode> nodes;
  std::optional<int> sockets;
  std::optional<std::int64_t> cores;  ///< of all sockets
  std::optional<int> threads;         ///< of a core
  bool threads_are_adjacent = false;  ///< as on POWER and under Hyper-V
};

/// Finds it among other text; nothing without it. Lines that contradict one another are an Error of
/// kind input.
std::optional<Lscpu> find_lscpu(std::string_view text);

}  // namespace rankfit
