#pragma once

// How the reports travel through the typed collectives.

#include <cereal/types/memory.hpp>

#include "api/show/node_report.hpp"
#include "core/options/placement_options.hpp"
#include "core/serialization.hpp"

namespace rankfit {

template <class Archive>
void save(Archive& archive, const PlanOptions& options) {
  archive(to_line(options));
}

template <class Archive>
void load(Archive& archive, PlanOptions& options) {
  std::string line;
  archive(line);
  options = options_from_line(line);
}

template <class Archive>
void serialize(Archive& archive, RankState& state) {
  archive(state.rank, state.process, state.devices, state.threads, state.memory_nodes,
          state.allowed_memory, state.nics, state.options, state.gpus);
}

template <class Archive>
void serialize(Archive& archive, Score& score) {
  archive(score.local_ranks, score.exclusive_ranks, score.busy_gpus);
}

template <class Archive>
void serialize(Archive& archive, RankReport& report) {
  archive(report.state, report.memory_policy, report.nic_source, report.placed_by_run);
}

template <class Archive>
void serialize(Archive& archive, ShownGpu& gpu) {
  archive(gpu.id, gpu.name, gpu.numa, gpu.distance, gpu.driven);
}

template <class Archive>
void serialize(Archive& archive, ShownRank& rank) {
  archive(rank.cpus, rank.cores, rank.numa, rank.memory_policy, rank.memory_nodes, rank.gpus,
          rank.nics, rank.nics_in_use, rank.threads, rank.options, rank.memory_beside);
}

template <class Archive>
void serialize(Archive& archive, NodeLayout& layout) {
  archive(layout.ranks, layout.findings, layout.now, layout.best, layout.assumed_modulo,
          layout.cores, layout.cpus, layout.gpus, layout.sources, layout.cpu_policy,
          layout.oversubscribes, layout.reserved);
}

}  // namespace rankfit
