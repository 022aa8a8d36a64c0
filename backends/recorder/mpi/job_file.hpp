#pragma once

// The ranks hand their counts to rank 0 through a folder, and not through MPI. A message of the
// recorder's could be received by a rank that is not recorded, and a collective would wait for it
// for ever.

#include <cstdint>
#include <string>

namespace rankfit::recorder {

/// One rank's share of the file.
struct Part {
  std::int64_t entries = 0;
  std::int64_t collective_bytes = 0;
  std::string text;
};

/// Its failures are std::runtime_errors.
struct JobFile {
  std::string path;
  std::string parts_folder;
  int ranks = 0;

  void hand_in(int rank, const Part& part) const;
  /// Joins rank 0's part and those of the others, one at a time. The file is replaced whole or not
  /// at all.
  void write(const Part& first) const;
};

}  // namespace rankfit::recorder
