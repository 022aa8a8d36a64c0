#pragma once

// The Matrix Market file that `rankfit record` writes. The recorder links no library of the
// project, so all of this is in the header.

#include <cstdint>
#include <string>
#include <string_view>

namespace rankfit::order {

/// It starts the comment that gives the volume of the collectives.
inline constexpr std::string_view collective_bytes_comment = "% bytes in collectives:";

inline std::string recording_header(int ranks, std::int64_t entries,
                                    std::int64_t collective_bytes) {
  const std::string size = std::to_string(ranks);
  return "%%MatrixMarket matrix coordinate integer general\n"
         "% Recorded by rankfit: sender, receiver and bytes, with ranks counted from 1.\n" +
         std::string(collective_bytes_comment) + ' ' + std::to_string(collective_bytes) + '\n' +
         size + ' ' + size + ' ' + std::to_string(entries) + '\n';
}

inline std::string recording_entry(int from, int to, std::int64_t bytes) {
  return std::to_string(from + 1) + ' ' + std::to_string(to + 1) + ' ' + std::to_string(bytes) +
         '\n';
}

}  // namespace rankfit::order
