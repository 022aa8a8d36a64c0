#pragma once

// Ranks with one GPU each that need different numbers of cores. Who can be local then depends only
// on how many ranks of each kind have a GPU in each home: the smallest ranks go first.

#include <cstdint>
#include <span>
#include <vector>

namespace rankfit {

/// The GPUs that are local to the same cores.
struct Home {
  std::int64_t room = 0;  ///< those cores
  int package = 0;        ///< index into Homes::package_room
  int least = 0;          ///< the ranks that its GPUs must take for loads to be even
  /// For each further rank that they may take, how little that is wanted. Ascending.
  std::vector<int> preferences;
};

struct Homes {
  std::vector<Home> all;
  std::vector<std::int64_t> package_room;
  std::vector<std::int64_t> sizes;  ///< the cores of a rank of each kind, ascending
};

/// The ranks of each kind in each home.
using HomeCounts = std::vector<std::vector<int>>;

/// Of those, how many can be local, and how many more can stay in their GPU's package.
struct Nearness {
  HomeCounts local;
  HomeCounts in_package;
};

Nearness nearness_of(const Homes& homes, const HomeCounts& counts);

/// Less is better: minus the local ranks, then minus those that are not remote.
std::pair<int, int> cost_of(const Nearness& nearness);

}  // namespace rankfit
