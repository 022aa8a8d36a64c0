#pragma once

#include <span>
#include <vector>

#include "core/node/pattern/pattern.hpp"

namespace rankfit {

/// The usable CPUs of each object of a level from `node` to `hwthread`, in logical order. Objects
/// with none are left out, and a cache that the source does not list has no objects.
std::vector<CpuSet> objects_at(const Topology& topology, const CpuSet& pool, Level level);

/// As objects_at, but it is an Error if there are none.
std::vector<CpuSet> required_objects_at(const Topology& topology, const CpuSet& pool, Level level);

/// Finds the object that holds a CPU.
class ObjectIndex {
 public:
  explicit ObjectIndex(std::span<const CpuSet> objects);
  /// -1 if none does.
  [[nodiscard]] int holding(int cpu) const { return cpu < std::ssize(owner_) ? owner_[cpu] : -1; }

 private:
  std::vector<int> owner_;
};

/// The order in which rank-by numbers ranks: sweep after sweep over the objects, each taking the
/// first rank that is left among those whose `places` touch it.
std::vector<int> round_robin_order(std::span<const CpuSet> objects,
                                   std::span<const CpuSet* const> places);

}  // namespace rankfit
