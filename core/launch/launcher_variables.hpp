#pragma once

// Readers for the entries of the launcher table that need more than a variable's name.

#include <optional>

#include "base/environment.hpp"

namespace rankfit {

/// The value of a variable, if it is a number from 0 to the limit on ranks.
std::optional<int> rank_number(const Environment& environment, std::string_view name);

bool is_pals_rank(const Environment& environment);

std::optional<int> torchrun_local_rank(const Environment& environment);

std::optional<int> pals_local_size(const Environment& environment);
std::optional<int> flux_local_size(const Environment& environment);

bool user_chose_open_mpi_binding(const Environment& environment, int cpus_each);

}  // namespace rankfit
