#pragma once

#include <optional>

#include "core/node/binding.hpp"
#include "core/node/node_gpus.hpp"

namespace rankfit {

/// The part of `cpus` that the rank's cpuset permits.
CpuSet permitted(const CpuSet& cpus, const RankFacts& rank);

/// Whether the rank sees the seat's GPUs, and may have its CPUs.
bool suits(const Seat& seat, const NodeGpus& node, std::span<const RankFacts> ranks, int rank);

/// The seats in an order in which each suits its rank, the given one if that does; or nothing.
std::optional<std::vector<Seat>> hand_out(const NodeGpus& node, std::span<const RankFacts> ranks,
                                          std::vector<Seat> seats);

}  // namespace rankfit
