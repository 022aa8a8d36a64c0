#include "core/node/coupled/homes.hpp"

#include <algorithm>
#include <numeric>

namespace rankfit {
namespace {

/// Takes the cores of as many of `ranks` as fit out of `room`, and returns their number.
int admit(int ranks, std::int64_t size, std::int64_t& room) {
  const auto admitted = static_cast<int>(std::clamp<std::int64_t>(room / size, 0, ranks));
  room -= admitted * size;
  return admitted;
}

int total_of(const HomeCounts& counts) {
  int total = 0;
  for (const std::vector<int>& home : counts) total += std::reduce(home.begin(), home.end());
  return total;
}

}  // namespace

Nearness nearness_of(const Homes& homes, const HomeCounts& counts) {
  Nearness nearness{counts, counts};
  std::vector<std::int64_t> package_room = homes.package_room;
  for (std::size_t home = 0; home < counts.size(); ++home) {
    std::int64_t room = homes.all[home].room;
    for (std::size_t kind = 0; kind < homes.sizes.size(); ++kind)
      nearness.local[home][kind] = admit(counts[home][kind], homes.sizes[kind], room);
    package_room[homes.all[home].package] -= homes.all[home].room - room;
  }
  for (std::size_t kind = 0; kind < homes.sizes.size(); ++kind) {
    for (std::size_t home = 0; home < counts.size(); ++home) {
      nearness.in_package[home][kind] =
          admit(counts[home][kind] - nearness.local[home][kind], homes.sizes[kind],
                package_room[homes.all[home].package]);
    }
  }
  return nearness;
}

std::pair<int, int> cost_of(const Nearness& nearness) {
  const int local = total_of(nearness.local);
  return {-local, -local - total_of(nearness.in_package)};
}

}  // namespace rankfit
