#include "core/node/cpus/gpu_options.hpp"

#include <algorithm>

#include "core/node/costs.hpp"
#include "core/node/gpus/gpu_pick.hpp"
#include "core/node/gpus/gpu_tree.hpp"

namespace rankfit {
namespace {

bool can_choose_gpus_with_regions(const CpuProblem& problem) {
  std::optional<int> cores;
  for (int rank = 0; rank < problem.ranks(); ++rank) {
    const int gpus = problem.gpus.view_of(rank).count;
    if (gpus == 0) continue;
    if (gpus > 1 || cores.value_or(problem.cores[rank]) != problem.cores[rank]) return false;
    cores = problem.cores[rank];
  }
  return problem.cpusets.empty();
}

}  // namespace

std::vector<Binding> picked_first(const CpuProblem& problem) {
  std::vector<Binding> picked(problem.ranks());
  for (int rank = 0; rank < problem.ranks(); ++rank)
    picked[rank].cpus = problem.cpusets.empty() ? problem.pool : problem.cpusets[rank];
  pick_gpus(problem.topology, problem.gpus, picked, CpusAre::candidates);
  return picked;
}

GpuOptions::GpuOptions(const CpuProblem& problem) {
  if (can_choose_gpus_with_regions(problem)) {
    offer_each_gpu(problem);
  } else {
    offer_only(problem, picked_first(problem));
  }
}

GpuOptions::GpuOptions(const CpuProblem& problem, std::vector<Binding> picked,
                       std::vector<Turn> turns)
    : turns_(std::move(turns)) {
  offer_only(problem, std::move(picked));
}

void GpuOptions::offer_each_gpu(const CpuProblem& problem) {
  const NodeGpus& node = problem.gpus;
  const int no_gpu = static_cast<int>(node.gpus.size());
  for (int gpu = 0; gpu < no_gpu; ++gpu) options_.push_back({{gpu}});
  // Ranks that list the same GPUs in different orders are alike here.
  std::vector<int> key_of_view;
  for (const GpuView& view : node.views) {
    std::vector<int> open = view.count == 0 ? std::vector{no_gpu} : view.usable;
    std::ranges::sort(open);
    key_of_view.push_back(static_cast<int>(std::ranges::find(open_, open) - open_.begin()));
    if (key_of_view.back() == std::ssize(open_)) open_.push_back(std::move(open));
  }
  int with_gpu = 0;
  for (const int view : node.view_index) {
    key_.push_back(key_of_view[view]);
    with_gpu += node.views[view].count;
  }
  if (with_gpu < problem.ranks()) options_.emplace_back();
  if (no_gpu > 0 && with_gpu % no_gpu != 0)
    preference_ = preference_by(spread_positions(problem.topology, node.gpus), with_gpu);
  preference_.resize(options_.size(), 0);
  tiers_ = mig_tiers(node.gpus);
  if (!tiers_.empty()) tiers_.resize(options_.size(), 0);
}

void GpuOptions::offer_only(const CpuProblem& problem, std::vector<Binding> picked) {
  const Classes alike = classify(
      problem.ranks(),
      [&](int rank) { return hash_in(hash_of(picked[rank].cpus), hash_of(picked[rank].gpus)); },
      [&](int a, int b) {
        return picked[a].gpus == picked[b].gpus && picked[a].cpus == picked[b].cpus;
      });
  key_ = alike.of;
  for (const int rank : alike.first) {
    open_.push_back({static_cast<int>(options_.size())});
    options_.push_back(
        {std::move(picked[rank].gpus), problem.cpusets.empty() ? nullptr : &problem.cpusets[rank]});
  }
}

}  // namespace rankfit
