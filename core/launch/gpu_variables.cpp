#include "core/launch/gpu_variables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "core/audit/finding_table.hpp"

namespace rankfit {
namespace {

/// A name for each of a rank's GPUs, by ordinal. It is empty where a GPU has none of this sort.
using NamesByOrdinal = std::vector<std::string>;

/// The partitions of one AMD GPU share a UUID before ROCm 7.0.1.
bool has_unique_uuid(const NodeOutcome& node, const VisibleGpu& gpu) {
  return std::ranges::all_of(node.facts, [&](const RankFacts& rank) {
    const auto& seen = rank.devices.gpus;
    const auto match = std::ranges::find(seen, gpu.uuid, &VisibleGpu::uuid);
    return match == seen.end() ||
           (match->id == gpu.id && std::ranges::count(seen, gpu.uuid, &VisibleGpu::uuid) == 1);
  });
}

NamesByOrdinal uuids_of(const NodeOutcome& node, const std::vector<VisibleGpu>& visible) {
  NamesByOrdinal uuids;
  for (const VisibleGpu& gpu : visible) {
    const bool usable = gpu.vendor != Vendor::intel && has_unique_uuid(node, gpu);
    uuids.push_back(usable ? gpu.uuid : "");
  }
  return uuids;
}

/// Whether CUDA can be told to count in PCI order without changing what an inherited list means.
bool may_set_cuda_order(const VisibleGpus& devices, const Environment& inherited) {
  return devices.is_complete || !inherited.contains("CUDA_VISIBLE_DEVICES");
}

/// An entry of the inherited list still names its device in a shorter list. If the list hides no
/// GPU, CUDA is told to count in PCI order. Neither holds where MIG or an MPS server does the
/// counting.
NamesByOrdinal cuda_indexes(const VisibleGpus& devices, const Environment& inherited) {
  const std::vector<VisibleGpu>& visible = devices.gpus;
  NamesByOrdinal indexes(visible.size());
  const auto is_mig = [](const VisibleGpu& gpu) {
    return gpu.id.partition || gpu.uuid.starts_with("MIG-");
  };
  if (devices.is_behind_mps || inherited.contains("CUDA_MPS_PIPE_DIRECTORY") ||
      std::ranges::any_of(visible, is_mig)) {
    return indexes;
  }
  if (const auto list = lookup(inherited, "CUDA_VISIBLE_DEVICES")) {
    const std::vector<std::string_view> entries = split(*list, ',');
    for (std::size_t ordinal = 0; ordinal < std::min(entries.size(), indexes.size()); ++ordinal) {
      if (parse_integer<unsigned>(entries[ordinal])) indexes[ordinal] = entries[ordinal];
    }
    return indexes;
  }
  std::ranges::transform(visible, indexes.begin(), [&](const VisibleGpu& gpu) {
    return std::to_string(
        std::ranges::count_if(visible, [&](const VisibleGpu& other) { return other.id < gpu.id; }));
  });
  return indexes;
}

NamesByOrdinal indexes_of(const VisibleGpus& devices, const Environment& inherited) {
  const std::vector<VisibleGpu>& visible = devices.gpus;
  if (visible.front().vendor == Vendor::nvidia) return cuda_indexes(devices, inherited);
  NamesByOrdinal indexes(visible.size());
  std::ranges::transform(visible, indexes.begin(), &VisibleGpu::runtime_index);
  return indexes;
}

std::optional<std::string> list_of(const NamesByOrdinal& names, std::span<const int> shown) {
  std::string list;
  for (const int ordinal : shown) {
    if (names[ordinal].empty()) return std::nullopt;
    add_item(list, ",", names[ordinal]);
  }
  return list;
}

/// ROCr filters first, for every programming model, and HIP then indexes what is left. Ray refuses
/// ROCr's variable without HIP's, and some of its versions refuse it always. So a user who has set
/// only HIP's keeps to that one.
void set_amd_variables(EnvironmentChanges& changes, const std::string& list, std::size_t count,
                       bool by_index, const Environment& inherited) {
  changes.variables["CUDA_VISIBLE_DEVICES"] = std::nullopt;
  changes.variables["GPU_DEVICE_ORDINAL"] = std::nullopt;
  const bool hip_only = !lookup(inherited, "HIP_VISIBLE_DEVICES").value_or("").empty() &&
                        !inherited.contains("ROCR_VISIBLE_DEVICES");
  if (hip_only && by_index && count > 0) {
    changes.variables["HIP_VISIBLE_DEVICES"] = list;
    return;
  }
  std::vector<int> all_left(count);
  std::iota(all_left.begin(), all_left.end(), 0);
  changes.variables["ROCR_VISIBLE_DEVICES"] = list;
  changes.variables["HIP_VISIBLE_DEVICES"] = fmt::format("{}", fmt::join(all_left, ","));
}

}  // namespace

EnvironmentChanges gpu_variables(const NodeOutcome& node, int local_rank,
                                 std::span<const int> shown, const Environment& inherited,
                                 GpuNames names) {
  const VisibleGpus& devices = node.facts.at(local_rank).devices;
  const std::vector<VisibleGpu>& visible = devices.gpus;
  EnvironmentChanges changes;
  if (visible.empty()) return changes;
  // A list is all UUIDs or all indexes, since CUDA is not known to take a mixture.
  const auto uuids = list_of(uuids_of(node, visible), shown);
  const auto indexes = list_of(indexes_of(devices, inherited), shown);
  const bool forces_uuids = names == GpuNames::uuid && uuids;
  if (!forces_uuids && shown.size() == visible.size() && std::ranges::is_sorted(shown)) {
    return changes;
  }
  const bool by_index = indexes && !forces_uuids;
  const std::optional<std::string>& list = by_index ? indexes : uuids;
  if (!list) {
    changes.findings.push_back(finding_for(
        "gpu-unnamed", {node.plan.ranks[local_rank].rank},
        "a GPU has neither a UUID of its own nor a known index, so the visible list is unchanged; "
        "RANKFIT_GPUS has the rank's GPUs"));
    return changes;
  }
  switch (visible.front().vendor) {
    case Vendor::nvidia:
      changes.variables["CUDA_VISIBLE_DEVICES"] = list;
      if (by_index && !shown.empty() && may_set_cuda_order(devices, inherited)) {
        changes.variables["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID";
      }
      break;
    case Vendor::amd:
      set_amd_variables(changes, *list, shown.size(), by_index, inherited);
      break;
    case Vendor::intel:
      // An empty mask would show every device.
      if (!shown.empty()) changes.variables["ZE_AFFINITY_MASK"] = list;
      break;
  }
  return changes;
}

}  // namespace rankfit
