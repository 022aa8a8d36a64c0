#include "core/node/pattern/object_cpus.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/sort_unique.hpp"
#include "base/text.hpp"
#include "core/node/cpus/shares.hpp"
#include "core/node/pattern/objects.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

class ObjectCpus {
 public:
  ObjectCpus(const Topology& topology, Level level, const Mapping& mapping)
      : topology_(topology),
        level_(level),
        oversubscribe_(mapping.oversubscribe),
        style_(mapping.style) {}

  void split(const CpuSet& object, int ranks) {
    const int fit = std::min(ranks, object.size());
    if (fit < ranks && !oversubscribe_)
      refuse_too_many(object, ranks, counted(fit, "thread"), fit, "");
    const std::vector<CpuSet> shares = split_evenly(topology_, object, fit);
    for (std::size_t rank = 0; rank < static_cast<std::size_t>(ranks); ++rank)
      bound_.push_back(shares[rank * fit / ranks]);
  }

  void give_each(const CpuSet& object, int ranks, int pe, Grain grain) {
    const Units units = units_of(topology_, object, grain);
    const int size = static_cast<int>(units.size());
    const std::string has = counted(size, grain == Grain::cores ? "core" : "thread");
    if (pe > size) {
      refuse(
          "PE={} does not fit the {} with CPUs {}, which has {}; use PE={} at most, or a wider "
          "level",
          pe, to_string(level_), to_string(object), has, size);
    }
    if (ranks > size / pe && !oversubscribe_) {
      refuse_too_many(object, ranks, has, size / pe,
                      ranks <= size ? fmt::format(" PE={},", size / ranks) : "");
    }
    for (int rank = 0, next = 0; rank < ranks; ++rank) {
      CpuSet& cpus = bound_.emplace_back();
      for (int taken = 0; taken < pe; ++taken, next = (next + 1) % size) cpus |= units[next].cpus;
    }
  }

  /// Each rank takes the least used of the `targets` that touch its object.
  void bind_to(const CpuSet& object, int ranks, std::span<const CpuSet> targets,
               const ObjectIndex& index, Level target_level) {
    std::vector<int> touching;
    for (const int cpu : object.to_vector()) touching.push_back(index.holding(cpu));
    std::erase(touching, -1);
    sort_unique(touching);
    if (touching.empty())
      refuse("CPUs {} are in no {}; bind to core", to_string(object), to_string(target_level));
    uses_.resize(targets.size(), 0);
    for (int rank = 0; rank < ranks; ++rank) {
      const int target =
          std::ranges::min(touching, {}, [&](int candidate) { return uses_[candidate]; });
      ++uses_[target];
      if (uses_[target] > 1 && !oversubscribe_ &&
          uses_[target] > std::ssize(topology_.cores_of(targets[target]))) {
        refuse("{} puts {} on CPUs {}, which is more than one a core; use fewer ranks, {}or {}",
               spell(style_, "bind-to", to_string(target_level)), counted(uses_[target], "rank"),
               to_string(targets[target]),
               target_level == Level::hwthread ? "" : spell(style_, "bind-to", "hwthread") + ", ",
               spell_oversubscribe(style_));
      }
      bound_.push_back(targets[target]);
    }
  }

  void leave_unbound(const CpuSet& pool, int ranks) { bound_.insert(bound_.end(), ranks, pool); }

  [[nodiscard]] std::vector<CpuSet> result() && { return std::move(bound_); }

 private:
  [[noreturn]] void refuse_too_many(const CpuSet& object, int ranks, std::string_view has, int fit,
                                    std::string_view other) const {
    refuse("{} do not fit the {} with CPUs {}, which has {}; use ppr:{}:{} at most,{} or {}",
           counted(ranks, "rank"), to_string(level_), to_string(object), has, fit,
           to_string(level_), other, spell_oversubscribe(style_));
  }

  const Topology& topology_;
  Level level_;
  bool oversubscribe_;
  OptionStyle style_;
  std::vector<int> uses_;
  std::vector<CpuSet> bound_;
};

}  // namespace

std::vector<CpuSet> bind_ranks(const Topology& topology, const CpuSet& pool, const Mapping& mapping,
                               Level level, std::span<const CpuSet> objects,
                               std::span<const int> counts) {
  const std::optional<int> pe = mapping.pattern.pe;
  const bool unbound = mapping.bind_to == Level::none;
  const std::vector<CpuSet> targets = mapping.bind_to && !unbound && !pe
                                          ? required_objects_at(topology, pool, *mapping.bind_to)
                                          : std::vector<CpuSet>();
  const ObjectIndex index(targets);
  ObjectCpus given(topology, level, mapping);
  for (std::size_t object = 0; object < objects.size(); ++object) {
    const int ranks = counts[object];
    if (ranks == 0) continue;
    if (unbound) {
      given.leave_unbound(pool, ranks);
    } else if (pe) {
      given.give_each(objects[object], ranks, *pe,
                      mapping.bind_to == Level::hwthread ? Grain::threads : Grain::cores);
    } else if (mapping.bind_to) {
      given.bind_to(objects[object], ranks, targets, index, *mapping.bind_to);
    } else {
      given.split(objects[object], ranks);
    }
  }
  return std::move(given).result();
}

}  // namespace rankfit
