#pragma once

#include <span>

#include "core/node/cpus/planner.hpp"

namespace rankfit {

/// The GPUs that ranks can get. Where all want at most one, have the same cpuset and ask for the
/// same cores, each GPU is an option, and the GPU is chosen together with the region. Otherwise
/// each rank's GPUs are picked first, and are its only option.
class GpuOptions {
 public:
  struct Option {
    GpuSet gpus;
    const CpuSet* cpuset = nullptr;  ///< into the problem
  };

  explicit GpuOptions(const CpuProblem& problem);

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }
  /// Ranks with the same key have the same options.
  [[nodiscard]] int key_of(int rank) const { return key_[rank]; }
  [[nodiscard]] const std::vector<int>& open_to(int rank) const { return open_[key_[rank]]; }
  /// Empty unless GPUs are chosen together with regions.
  [[nodiscard]] std::span<const int> preference() const { return preference_; }

 private:
  void offer_each_gpu(const CpuProblem& problem);
  void pick_first(const CpuProblem& problem);

  std::vector<Option> options_;
  std::vector<int> key_;
  std::vector<std::vector<int>> open_;
  std::vector<int> preference_;
};

}  // namespace rankfit
