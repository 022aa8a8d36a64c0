#pragma once

#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>
#include <span>
#include <vector>

namespace rankfit {

/// What one rank asks for. The fields are those of PlanOptions.
struct RankRequest {
  std::optional<int> cores;
  int gpus = 1;
  int nics = 1;

  bool operator==(const RankRequest&) const = default;
};

inline RankRequest request_in(const PlanOptions& options) {
  return {options.cores_per_rank, options.gpus_per_rank, options.nics_per_rank};
}

inline PlanOptions with_request(PlanOptions options, const RankRequest& request) {
  options.cores_per_rank = request.cores;
  options.gpus_per_rank = request.gpus;
  options.nics_per_rank = request.nics;
  return options;
}

/// What one rank observed, and what it asks for.
struct RankFacts {
  int rank = 0;
  ProcessFacts process;
  VisibleGpus devices;
  RankRequest request;
};

/// The part of `cpus` that the rank's cpuset permits.
inline CpuSet permitted(const CpuSet& cpus, const RankFacts& rank) {
  return rank.process.allowed.empty() ? cpus : cpus & rank.process.allowed;
}

/// The ranks of one node, in local rank order. A plan's ranks are copies of one another, so they
/// share one entry.
class RankList {
 public:
  RankList() = default;
  explicit RankList(std::vector<RankFacts> ranks) {
    for (RankFacts& rank : ranks) add(std::move(rank), 1);
  }

  /// Appends `copies` ranks, whose numbers in the job count on from `facts.rank`.
  void add(RankFacts facts, int copies) {
    first_of_entry_.push_back(size());
    entry_of_.insert(entry_of_.end(), copies, static_cast<int>(entries_.size()));
    entries_.push_back(std::move(facts));
  }

  [[nodiscard]] int size() const { return static_cast<int>(entry_of_.size()); }
  [[nodiscard]] const RankFacts& operator[](int local) const { return entries_[entry_of_[local]]; }
  /// The rank's number in the job.
  [[nodiscard]] int number(int local) const {
    return (*this)[local].rank + local - first_of_entry_[entry_of_[local]];
  }
  [[nodiscard]] int entry_of(int local) const { return entry_of_[local]; }
  [[nodiscard]] std::span<const RankFacts> entries() const { return entries_; }
  [[nodiscard]] std::span<RankFacts> entries() { return entries_; }

 private:
  std::vector<RankFacts> entries_;
  std::vector<int> entry_of_;
  std::vector<int> first_of_entry_;
};

}  // namespace rankfit
