#pragma once

#include <string_view>
#include <vector>

#include "core/order/traffic.hpp"

namespace rankfit::order {

/// Ranks on a grid, each of which sends a face to its neighbours along every axis.
struct Grid {
  std::vector<int> dims;
  std::vector<int> periods;              ///< for each axis, whether it wraps; empty if none does
  std::vector<std::int64_t> face_bytes;  ///< for each axis; empty for 1 each
  bool column_major = false;             ///< the first axis runs fastest, not the last as in MPI

  bool operator==(const Grid&) const = default;
};

/// Reads "32x32x16" or "32,32,16".
std::vector<int> parse_dims(std::string_view text);

/// A grid whose lists do not fit together, or that is past a limit, is an Error of kind input.
int ranks_of(const Grid& grid);
Traffic traffic_of(const Grid& grid);

}  // namespace rankfit::order
