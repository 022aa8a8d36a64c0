#pragma once

// How the reports travel through the typed collectives.

#include <cereal/types/memory.hpp>

#include "cli/show/node_report.hpp"
#include "core/serialization.hpp"

namespace rankfit {

template <class Archive>
void serialize(Archive& archive, RankState& state) {
  archive(state.rank, state.process, state.devices, state.threads, state.memory_nodes,
          state.allowed_memory, state.nics);
}

template <class Archive>
void serialize(Archive& archive, Score& score) {
  archive(score.local_ranks, score.exclusive_ranks, score.busy_gpus);
}

namespace cli {

template <class Archive>
void serialize(Archive& archive, RankReport& report) {
  archive(report.state, report.memory_policy, report.nic_source);
}

template <class Archive>
void serialize(Archive& archive, ShownGpu& gpu) {
  archive(gpu.id, gpu.name, gpu.numa, gpu.distance, gpu.driven);
}

template <class Archive>
void serialize(Archive& archive, ShownRank& rank) {
  archive(rank.cpus, rank.cores, rank.numa, rank.memory_policy, rank.memory_nodes, rank.gpus,
          rank.nics, rank.nics_in_use, rank.threads);
}

template <class Archive>
void serialize(Archive& archive, NodeLayout& layout) {
  archive(layout.ranks, layout.findings, layout.now, layout.best, layout.assumed_modulo,
          layout.cores, layout.cpus, layout.gpus, layout.sources);
}

}  // namespace cli
}  // namespace rankfit
