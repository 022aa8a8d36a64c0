#pragma once

#include <cstddef>

namespace rankfit::limits {

inline constexpr std::size_t input_bytes = std::size_t{64} << 20;
inline constexpr int nesting = 256;
inline constexpr int cpus = 65'536;
inline constexpr int devices = 4'096;
inline constexpr int ranks = 4'194'304;
inline constexpr int ranks_in_own_finding = 1'024;

}  // namespace rankfit::limits
