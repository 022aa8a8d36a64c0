#pragma once

#include "core/audit/collect.hpp"

namespace rankfit {

/// The memory that this process may still take, by its machine, its cgroup and its scheduler.
std::size_t free_memory();

/// Runs the trial in threads of its own, so the caller's binding stays as it is. What fails or
/// finds no room becomes a note.
RankMeasurement measure_rank(const Trial& trial, std::size_t free_bytes,
                             const StartTogether& start_together);

}  // namespace rankfit
