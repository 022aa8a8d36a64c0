#pragma once

// How the pipeline's values travel through the typed collectives.

#include <rankfit/collectives.hpp>

#include "core/pipeline.hpp"

namespace rankfit {

template <class Archive>
void serialize(Archive& archive, CpuSet::Range& range) {
  archive(range.first, range.last);
}

template <class Archive>
void save(Archive& archive, const CpuSet& cpus) {
  archive(std::vector(cpus.ranges().begin(), cpus.ranges().end()));
}

template <class Archive>
void load(Archive& archive, CpuSet& cpus) {
  std::vector<CpuSet::Range> ranges;
  archive(ranges);
  cpus = CpuSet::from_ranges(std::move(ranges));
}

template <class Archive>
void serialize(Archive& archive, PciAddress& pci) {
  archive(pci.domain, pci.bus, pci.device, pci.function);
}

template <class Archive>
void serialize(Archive& archive, GpuId& id) {
  archive(id.pci, id.partition);
}

template <class Archive>
void serialize(Archive& archive, VisibleGpu& gpu) {
  archive(gpu.id, gpu.vendor, gpu.name, gpu.uuid, gpu.runtime_index);
}

template <class Archive>
void serialize(Archive& archive, VisibleGpus& devices) {
  archive(devices.state, devices.gpus, devices.detail, devices.denied, devices.is_behind_mps,
          devices.is_complete);
}

template <class Archive>
void serialize(Archive& archive, ProcessFacts& process) {
  archive(process.host, process.cpus, process.allowed, process.launcher_local_size,
          process.shares_node);
}

template <class Archive>
void serialize(Archive& archive, RankRequest& request) {
  archive(request.cores, request.gpus, request.nics);
}

template <class Archive>
void serialize(Archive& archive, RankFacts& facts) {
  archive(facts.rank, facts.process, facts.devices, facts.request);
}

template <class Archive>
void serialize(Archive& archive, OptionSetting& setting) {
  archive(setting.name, setting.value);
}

template <class Archive>
void serialize(Archive& archive, Finding& finding) {
  archive(finding.code, finding.severity, finding.ranks, finding.message, finding.advice);
}

template <class Archive>
void serialize(Archive& archive, PlacedGpu& gpu) {
  archive(gpu.id, gpu.ordinal, gpu.distance, gpu.numa, gpu.vendor, gpu.uuid);
}

template <class Archive>
void serialize(Archive& archive, PlacedNic& nic) {
  archive(nic.name, nic.pci, nic.path, nic.mbps, nic.fabric, nic.port, nic.names);
}

template <class Archive>
void serialize(Archive& archive, Placement& rank) {
  archive(rank.rank, rank.host, rank.local_rank, rank.cpus, rank.numa, rank.gpus, rank.nics,
          rank.findings, rank.memory_nodes, rank.hbm_nodes, rank.cores, rank.thread_limit);
}

template <class Archive>
void serialize(Archive& archive, Plan& plan) {
  archive(plan.ranks, plan.findings);
}

template <class Archive>
void serialize(Archive& archive, NodeOutcome& outcome) {
  archive(outcome.facts, outcome.plan, outcome.options, outcome.pool_cores,
          outcome.threads_per_core);
}

}  // namespace rankfit
