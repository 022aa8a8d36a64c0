#pragma once

// Searches for better GPU sets among those that keep each GPU's load within its range. Their effort
// is counted in steps, so every rank and every run gets the same answer.

#include <optional>

#include "core/matching/matching_network.hpp"
#include "core/node/gpus/set_score.hpp"

namespace rankfit {

/// Whether some rank takes several GPUs, and not all that it sees.
bool has_choice_of_sets(const GpuSetProblem& problem);

/// Whether some rank has a choice of sets, and the problem is small enough to search.
bool is_worth_searching(const GpuSetProblem& problem);

/// The sets with the best score, or nothing if finding them would take too long. It never gives up
/// on 12 GPUs or fewer while no GPU is shared. `matched` are any sets whose loads are even.
std::optional<std::vector<GpuSet>> best_sets(const GpuSetProblem& problem, const SetScorer& scorer,
                                             std::span<const LoadRange> ranges,
                                             std::span<const GpuSet> matched);

/// Exchanges single GPUs, between ranks or with a GPU that has room, while that helps.
std::vector<GpuSet> improved_by_swaps(const GpuSetProblem& problem, const SetScorer& scorer,
                                      std::span<const LoadRange> ranges, std::vector<GpuSet> sets);

}  // namespace rankfit
