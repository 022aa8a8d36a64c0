#pragma once

// A node reduced to what it has. Names and addresses serve only to word a difference.

#include <map>
#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit {

/// In the order of the table in differences.cpp, where a cause comes before what follows from it.
enum class Aspect {
  packages,
  cores,
  threads_per_core,
  cpus,
  numa_nodes,
  memory,
  gpus,
  gpu_drivers,
  driver_starts,
  driver_version,
  gpu_partitions,
  gpu_lanes,
  gpu_bandwidth,
  nvlinks,
  gpu_links,
  gpu_fabric,
  gpu_locality,
  gpus_by_numa,
  iommu,
  peermem,
  nics,
  ports,
  port_rate,
  nic_lanes,
  nic_speed,
  nic_locality,
  nics_by_numa,
};

struct Reading {
  int value = 0;
  std::string text;  ///< the device's name, or else a value that is no number

  template <class Archive>
  void serialize(Archive& archive) {
    archive(value, text);
  }
};

struct TraitKey {
  Aspect aspect = Aspect::packages;
  std::string fabric;  ///< for NICs, which are compared within their fabric

  auto operator<=>(const TraitKey&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(aspect, fabric);
  }
};

/// One reading for the node, or one for each device in PCI order.
using Trait = std::vector<Reading>;

/// The models of a node. What its source does not tell is empty.
struct NodeKind {
  std::string cpu;
  std::string gpu_vendor;  ///< empty without GPUs
  std::string gpu_ids;
  std::string gpu_names;
  int cores = 0;  ///< only to guess the kind of a node whose processor is not known

  auto operator<=>(const NodeKind&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(cpu, gpu_vendor, gpu_ids, gpu_names, cores);
  }
};

struct NodeTraits {
  NodeKind kind;
  std::map<TraitKey, Trait> traits;  ///< only those that the source tells

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, traits);
  }
};

/// It describes the machine, so a job's cpuset and device cgroup change nothing that it has.
NodeTraits traits_of(const Topology& topology);

/// Whether nothing that is known tells the models apart.
bool may_be_alike(const NodeKind& one, const NodeKind& other);

/// "AMD EPYC 7763 64-Core Processor and NVIDIA A100-SXM4-80GB".
std::string to_string(const NodeKind& kind);

}  // namespace rankfit
