#pragma once

#include <span>

#include "core/node/cpus/planner.hpp"

namespace rankfit {

/// When a rank with GPUs takes its cores, so that none takes those which a nearer rank counts on.
enum class Turn { local, several_gpus, package, anywhere };

/// GPUs with even loads for each rank, chosen before its cores. Its CPUs are all that it may get.
std::vector<Binding> picked_first(const CpuProblem& problem);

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
  /// Each rank's only option is that of `picked`, which is as picked_first() gives it.
  GpuOptions(const CpuProblem& problem, std::vector<Binding> picked, std::vector<Turn> turns);

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }
  /// Ranks with the same key have the same options.
  [[nodiscard]] int key_of(int rank) const { return key_[rank]; }
  [[nodiscard]] const std::vector<int>& open_to(int rank) const { return open_[key_[rank]]; }
  /// Empty unless GPUs are chosen together with regions.
  [[nodiscard]] std::span<const int> preference() const { return preference_; }
  [[nodiscard]] std::span<const int> tiers() const { return tiers_; }
  [[nodiscard]] Turn turn_of(int rank) const { return turns_.empty() ? Turn::local : turns_[rank]; }

 private:
  void offer_each_gpu(const CpuProblem& problem);
  void offer_only(const CpuProblem& problem, std::vector<Binding> picked);

  std::vector<Option> options_;
  std::vector<int> key_;
  std::vector<std::vector<int>> open_;
  std::vector<int> preference_;
  std::vector<int> tiers_;
  std::vector<Turn> turns_;
};

}  // namespace rankfit
