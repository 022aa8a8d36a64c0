#pragma once

// A gather between nodes that share nothing but a file system.

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace rankfit {

struct FolderMeeting {
  std::string parent;  ///< a folder that every node can write to
  std::string launch;  ///< any text that the launch's ranks share with no other
  int rank = 0;
  int speaks_for = 1;  ///< this rank, and those that leave the gather to it
  int size = 1;
  std::chrono::seconds timeout{60};
};

/// On rank 0, what was given, in rank order; on the others, nothing. Each returns once rank 0 has
/// read all and removed the files. Waiting in vain is an Error of kind transport.
std::optional<std::vector<std::string>> gather_in_folder(const FolderMeeting& meeting,
                                                         const std::string& own);

}  // namespace rankfit
