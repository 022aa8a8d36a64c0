#pragma once

// How the reports travel through the typed collectives.

#include <cereal/types/memory.hpp>
#include <cereal/types/set.hpp>

#include "core/audit/node_report.hpp"
#include "core/measure/trial.hpp"
#include "core/serialization.hpp"

namespace rankfit {

template <class Archive>
void serialize(Archive& archive, RankState& state) {
  archive(state.rank, state.process, state.devices, state.threads, state.memory_nodes,
          state.allowed_memory, state.nics, state.gpus);
}

template <class Archive>
void serialize(Archive& archive, Score& score) {
  archive(score.local_ranks, score.exclusive_ranks, score.busy_gpus);
}

/// Without what only a suggested launch line needs.
template <class Archive>
void serialize(Archive& archive, Audit& audit) {
  archive(audit.plan, audit.assumed_modulo, audit.now, audit.best);
}

template <class Archive>
void serialize(Archive& archive, RankReport& report) {
  archive(report.state, report.memory_policy, report.nic_source, report.asked, report.placed_with,
          report.gpus_by_files);
}

template <class Archive>
void serialize(Archive& archive, ShownGpu& gpu) {
  archive(gpu.id, gpu.name, gpu.numa);
}

template <class Archive>
void serialize(Archive& archive, ShownRank& rank) {
  archive(rank.placement, rank.cores, rank.memory_policy, rank.policy_nodes, rank.visible,
          rank.nics_in_use, rank.threads, rank.options);
}

template <class Archive>
void serialize(Archive& archive, NodeLayout& layout) {
  archive(layout.ranks, layout.findings, layout.now, layout.best, layout.assumed_modulo,
          layout.cores, layout.cpus, layout.gpus, layout.sources, layout.cpu_policy,
          layout.oversubscribes, layout.reserved, layout.harmless, layout.nic_variables);
}

template <class Archive>
void serialize(Archive& archive, TrialBinding& binding) {
  archive(binding.threads, binding.ordinals, binding.drops_memory_policy);
}

template <class Archive>
void serialize(Archive& archive, Trial& trial) {
  archive(trial.bindings, trial.vendor, trial.node_ranks, trial.probes_gpus, trial.changes_binding);
}

template <class Archive>
void serialize(Archive& archive, RankMeasurement& rank) {
  archive(rank.rank, rank.threads, rank.gpu_model, rank.changes_binding, rank.rates, rank.notes);
}

}  // namespace rankfit
