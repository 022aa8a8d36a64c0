#include "core/node/pattern/objects.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "core/node/cpus/pool.hpp"

namespace rankfit {
namespace {

std::vector<CpuSet> whole_objects(const Topology& topology, Level level) {
  std::vector<CpuSet> objects;
  switch (level) {
    case Level::socket:
      return topology.packages();
    case Level::l3cache:
      return topology.l3_caches();
    case Level::l2cache:
      return topology.facts().l2_caches;
    case Level::l1cache:
      return topology.facts().l1_caches;
    case Level::core:
      return topology.facts().cores;
    case Level::hwthread:
      for (Unit& thread : units_of(topology, topology.cpus(), Grain::threads))
        objects.push_back(std::move(thread.cpus));
      return objects;
    case Level::numa: {
      std::vector<bool> listed(topology.domains().size(), false);
      for (const Core& core : topology.cores()) {
        if (!listed[core.domain]) objects.push_back(topology.domains()[core.domain].cpus);
        listed[core.domain] = true;
      }
      return objects;
    }
    default:
      return {topology.cpus()};
  }
}

}  // namespace

std::vector<CpuSet> objects_at(const Topology& topology, const CpuSet& pool, Level level) {
  std::vector<CpuSet> objects = whole_objects(topology, level);
  for (CpuSet& cpus : objects) cpus = cpus & pool;
  std::erase(objects, CpuSet());
  return objects;
}

std::vector<CpuSet> required_objects_at(const Topology& topology, const CpuSet& pool, Level level) {
  std::vector<CpuSet> objects = objects_at(topology, pool, level);
  if (objects.empty())
    refuse("the topology lists no {}; socket, numa and core always work", to_string(level));
  return objects;
}

ObjectIndex::ObjectIndex(std::span<const CpuSet> objects) {
  for (int object = 0; object < std::ssize(objects); ++object) {
    for (const auto [first, last] : objects[object].ranges()) {
      if (last >= std::ssize(owner_)) owner_.resize(last + 1, -1);
      std::fill(owner_.begin() + first, owner_.begin() + last + 1, object);
    }
  }
}

std::vector<int> round_robin_order(std::span<const CpuSet> objects,
                                   std::span<const CpuSet* const> places) {
  const int ranks = static_cast<int>(places.size());
  std::vector<int> order;
  std::vector<bool> numbered(ranks, false);
  std::vector<int> next(objects.size(), 0);
  for (bool progress = true; progress;) {
    progress = false;
    for (std::size_t object = 0; object < objects.size(); ++object) {
      int& rank = next[object];
      while (rank < ranks && (numbered[rank] || !objects[object].intersects(*places[rank]))) ++rank;
      if (rank == ranks) continue;
      order.push_back(rank);
      numbered[rank] = progress = true;
    }
  }
  for (int rank = 0; rank < ranks; ++rank) {
    if (!numbered[rank]) order.push_back(rank);
  }
  return order;
}

}  // namespace rankfit
