#pragma once

#include <array>
#include <span>

#include "core/launch/launcher.hpp"

namespace rankfit {

/// The variables of one launcher. Names that it lacks are empty.
struct LauncherFamily {
  LauncherKind kind = LauncherKind::unknown;
  std::string_view marker;  ///< set in each of its ranks
  std::string_view local_rank;
  std::string_view local_size;
  std::string_view world_rank;
  std::string_view world_size;
  /// Together they name one start of one job, provided that the first is set.
  std::array<std::string_view, 5> job_ids;
  /// The programs that start its ranks on a node.
  std::array<std::string_view, 4> starters;
  /// For a launcher that has no variable with just the local size.
  std::optional<int> (*derive_local_size)(const Environment&) = nullptr;
};

/// Where nothing else tells which is innermost, the first of these is.
std::span<const LauncherFamily> launcher_families();

/// Whether the family's variables are those of a rank.
bool marks_a_rank(const LauncherFamily& family, const Environment& environment);

/// The value of a variable, if it is a number from 0 to the limit on ranks.
std::optional<int> rank_number(const Environment& environment, std::string_view name);

}  // namespace rankfit
