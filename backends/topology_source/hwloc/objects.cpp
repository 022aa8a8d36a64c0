#include "backends/topology_source/hwloc/objects.hpp"

#include <algorithm>
#include <map>

#include "backends/topology_source/hardware.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit::hwloc {
namespace {

std::vector<CpuSet>* level_of(hwloc_obj_type_t type, MachineFacts& facts) {
  switch (type) {
    case HWLOC_OBJ_PACKAGE:
      return &facts.packages;
    case HWLOC_OBJ_CORE:
      return &facts.cores;
    case HWLOC_OBJ_L1CACHE:
      return &facts.l1_caches;
    case HWLOC_OBJ_L2CACHE:
      return &facts.l2_caches;
    case HWLOC_OBJ_L3CACHE:
      return &facts.l3_caches;
    default:
      return nullptr;
  }
}

std::optional<int> nearest_with_cpus(const Loaded& machine, hwloc_obj_t node) {
  unsigned count = 1;
  hwloc_distances_s* matrix = nullptr;
  machine.library.distances(machine.topology, HWLOC_OBJ_NUMANODE, &count, &matrix,
                            HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0);
  if (matrix == nullptr) return std::nullopt;
  const int row = hwloc_distances_obj_index(matrix, node);
  NearestNode nearest;
  for (unsigned column = 0; row >= 0 && column < matrix->nbobjs; ++column) {
    hwloc_obj_t other = matrix->objs[column];
    if (machine.cpus(other->cpuset).empty()) continue;
    nearest.consider(static_cast<int>(other->os_index),
                     matrix->values[row * matrix->nbobjs + column]);
  }
  return nearest.node();
}

/// What the firmware gives as the node's bandwidth from its own CPUs, or 0.
hwloc_uint64_t bandwidth_of(const Loaded& machine, hwloc_obj_t node) {
  hwloc_location from{HWLOC_LOCATION_TYPE_CPUSET, {node->cpuset}};
  hwloc_uint64_t value = 0;
  machine.library.memory_attribute(machine.topology, HWLOC_MEMATTR_ID_BANDWIDTH, node, &from, 0,
                                   &value);
  return value;
}

/// The kind that hwloc names, if it names one. "SPM" may be any memory that firmware sets aside.
std::optional<MemoryKind> named_memory_kind(hwloc_obj_t node) {
  const std::string_view name = node->subtype != nullptr ? node->subtype : info(node, "Type");
  if (name.empty() || name == "SPM") return std::nullopt;
  if (name == "HBM" || name == "MCDRAM") return MemoryKind::high_bandwidth;
  return name == "DRAM" ? MemoryKind::ordinary : MemoryKind::special;
}

/// `first` is the lowest node with the same CPUs, which Linux gives to their ordinary memory.
MemoryKind memory_kind(const Loaded& machine, hwloc_obj_t node, hwloc_obj_t first) {
  if (const auto named = named_memory_kind(node)) return *named;
  if (node == first) return MemoryKind::ordinary;
  const auto measured =
      memory_kind_by_bandwidth(bandwidth_of(machine, node), bandwidth_of(machine, first));
  const bool set_aside = node->subtype != nullptr || !info(node, "DAXDevice").empty();
  return measured.value_or(set_aside ? MemoryKind::special : MemoryKind::ordinary);
}

std::vector<NumaNode> read_nodes(const Loaded& machine) {
  std::map<CpuSet, hwloc_obj_t> lowest;
  for (auto* at = machine.first(HWLOC_TYPE_DEPTH_NUMANODE); at != nullptr; at = at->next_cousin) {
    hwloc_obj_t& first = lowest[machine.cpus(at->cpuset)];
    if (first == nullptr || at->os_index < first->os_index) first = at;
  }
  std::vector<NumaNode> nodes;
  for (auto* at = machine.first(HWLOC_TYPE_DEPTH_NUMANODE); at != nullptr; at = at->next_cousin) {
    NumaNode& node = nodes.emplace_back(
        NumaNode{static_cast<int>(at->os_index), machine.cpus(at->cpuset), at->total_memory > 0});
    if (node.cpus.empty()) node.nearest = nearest_with_cpus(machine, at);
    node.memory = memory_kind(machine, at, lowest.at(node.cpus));
  }
  if (std::ranges::none_of(nodes, &NumaNode::has_memory)) {  // the file gives no sizes
    for (NumaNode& node : nodes) node.has_memory = true;
  }
  return nodes;
}

/// hwloc puts HBM and the like beside CPUs that Linux does not give them, so they are left out.
int memory_mebibytes(const Loaded& machine, const std::vector<NumaNode>& nodes) {
  hwloc_uint64_t total = 0;
  hwloc_obj_t at = machine.first(HWLOC_TYPE_DEPTH_NUMANODE);
  for (const NumaNode& node : nodes) {
    if (!node.cpus.empty() && node.memory == MemoryKind::ordinary) total += at->total_memory >> 20;
    at = at->next_cousin;
  }
  return total < 1U << 30 ? static_cast<int>(total) : 0;
}

CpuSet read_efficiency_cpus(const Loaded& machine) {
  CpuSet atoms;
  std::map<int, CpuSet> by_speed;
  hwloc_bitmap_t bitmap = machine.library.new_bitmap();
  unsigned count = 0;
  hwloc_info_s* infos = nullptr;
  for (unsigned kind = 0;
       machine.library.cpu_kind(machine.topology, kind, bitmap, nullptr, &count, &infos, 0) == 0;
       ++kind) {
    const std::string_view type = info({infos, count}, "CoreType");
    if (type == "IntelAtom" || type == "IntelLowPower") atoms |= machine.cpus(bitmap);
    by_speed[parse_integer(info({infos, count}, "FrequencyMaxMHz")).value_or(0)] |=
        machine.cpus(bitmap);
  }
  return atoms.empty() ? efficiency_cpus(by_speed) : atoms;
}

}  // namespace

CpuSet Loaded::cpus(hwloc_const_bitmap_t bitmap) const {
  CpuSet set;
  for (int first = library.next_set(bitmap, -1); first >= 0;) {
    const int end = library.next_unset(bitmap, first);
    set.insert(first, (end < 0 ? limits::cpus : end) - 1);  // a bitmap may be infinite
    first = end < 0 ? -1 : library.next_set(bitmap, end);
  }
  return set;
}

std::string_view info(std::span<const hwloc_info_s> infos, std::string_view name) {
  const auto found =
      std::ranges::find_if(infos, [&](const hwloc_info_s& each) { return each.name == name; });
  return found == infos.end() ? "" : found->value;
}

std::string_view info(hwloc_obj_t object, std::string_view name) {
  return info({object->infos, object->infos_count}, name);
}

MachineFacts read_objects(const Loaded& machine) {
  hwloc_obj_t root = machine.first(0);
  MachineFacts facts{.name = std::string(info(root, "HostName")),
                     .cpus = machine.cpus(root->cpuset),
                     .allowed = machine.cpus(machine.library.allowed(machine.topology)),
                     .efficiency_cpus = read_efficiency_cpus(machine),
                     .numa_nodes = read_nodes(machine)};
  for (int depth = 1; auto* at = machine.first(depth); ++depth) {
    std::vector<CpuSet>* level = level_of(at->type, facts);
    for (; level != nullptr && at != nullptr; at = at->next_cousin) {
      level->push_back(machine.cpus(at->cpuset));
      if (at->type == HWLOC_OBJ_PACKAGE)
        facts.condition.cpu_model = printable(trim(info(at, "CPUModel")));
    }
  }
  facts.condition.memory_mebibytes = memory_mebibytes(machine, facts.numa_nodes);
  return facts;
}

}  // namespace rankfit::hwloc
