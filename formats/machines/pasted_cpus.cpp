#include "formats/machines/pasted_cpus.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

using SmiRows = std::span<const SmiTable::Row>;

/// The cores of `cpus` if each has `threads` CPUs that are `stride` apart and in one of `nodes`;
/// else none.
std::vector<CpuSet> strided_cores(const CpuSet& cpus, const std::vector<NumaNode>& nodes,
                                  int threads, int stride) {
  std::vector<int> node_at(cpus.empty() ? 0 : cpus.last() + 1, -1);  // -1 once taken
  for (const int cpu : cpus.to_vector()) node_at[cpu] = 0;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    for (const int cpu : (nodes[node].cpus & cpus).to_vector()) node_at[cpu] = node + 1;
  }
  std::vector<CpuSet> cores;
  for (const int first : cpus.to_vector()) {
    const int node = node_at[first];
    if (node < 0) continue;
    CpuSet& core = cores.emplace_back();
    for (int thread = 0, cpu = first; thread < threads; ++thread, cpu += stride) {
      if (cpu >= std::ssize(node_at) || node_at[cpu] != node) return {};
      node_at[cpu] = -1;
      core.insert(cpu);
    }
  }
  return cores;
}

/// Nothing if the row lists several nodes.
std::optional<int> node_of(const SmiTable::Row& row) {
  return row.numa_nodes.size() == 1 ? std::optional(row.numa_nodes.front()) : std::nullopt;
}

/// A row lists all nodes if its place is unknown. On Grace it lists its own, then those of GPU
/// memory.
std::optional<int> first_node_of(const SmiTable::Row& row) {
  const std::vector<int>& nodes = row.numa_nodes;
  if (nodes.empty()) return std::nullopt;
  const bool has_gap = nodes.back() - nodes.front() >= std::ssize(nodes);
  return has_gap || row.memory_node ? nodes.front() : node_of(row);
}

/// nvidia-smi prints only the first few CPUs of a list without ranges.
bool is_cut_short(const SmiTable::Row& row) {
  return row.cpus.size() > 2 && std::ssize(row.cpus.ranges()) == row.cpus.size();
}

void require_consistent_affinities(SmiRows gpus) {
  for (auto row = gpus.begin(); row != gpus.end(); ++row) {
    for (auto earlier = gpus.begin(); earlier != row; ++earlier) {
      if (row->cpus.empty() || earlier->cpus.empty() || !node_of(*row) || !node_of(*earlier))
        continue;
      const bool agree = node_of(*row) == node_of(*earlier) ? row->cpus == earlier->cpus
                                                            : !row->cpus.intersects(earlier->cpus);
      if (agree) continue;
      refuse("the row {} has the CPUs {} on NUMA node {}, but the row {} has {} on node {}",
             row->label, to_string(row->cpus), *node_of(*row), earlier->label,
             to_string(earlier->cpus), *node_of(*earlier));
    }
  }
}

/// Each different affinity is a node, unless it holds another: that is a GPU of unknown place.
std::vector<NumaNode> nodes_of_affinities(SmiRows gpus) {
  std::map<CpuSet, std::optional<int>> ids;
  std::set<int> taken;
  for (const SmiTable::Row& row : gpus) {
    const auto is_inside = [&](const SmiTable::Row& other) {
      if (!row.cpus.intersects(other.cpus) || other.cpus.includes(row.cpus)) return false;
      if (row.cpus.includes(other.cpus)) return true;
      refuse("the CPUs {} of the row {} overlap those of the row {}", to_string(row.cpus),
             row.label, other.label);
    };
    if (row.memory_node) taken.insert(*row.memory_node);
    if (row.cpus.empty() || std::ranges::count_if(gpus, is_inside) > 0) continue;
    std::optional<int>& id = ids[row.cpus];
    if (const auto node = first_node_of(row); node && !id && taken.insert(*node).second) id = node;
  }
  std::vector<NumaNode> nodes;
  int unused = 0;
  for (const auto& [cpus, id] : ids) {
    while (!id && !taken.insert(unused).second) ++unused;
    nodes.push_back({id.value_or(unused), cpus});
  }
  std::ranges::sort(nodes, {}, &NumaNode::id);
  return nodes;
}

void require_within_lscpu(SmiRows gpus, const Lscpu& lscpu) {
  for (const SmiTable::Row& row : gpus) {
    const auto node = std::ranges::find(
        lscpu.nodes, node_of(row), [](const NumaNode& each) { return std::optional(each.id); });
    const bool has_node = node != lscpu.nodes.end() && !node->cpus.empty();
    if (lscpu.cpus.empty() || (has_node ? node->cpus : lscpu.cpus).includes(row.cpus)) continue;
    refuse("the row {} has the CPUs {}, but lscpu has {} {}; are both from one machine?", row.label,
           to_string(row.cpus), to_string(has_node ? node->cpus : lscpu.cpus),
           has_node ? fmt::format("on NUMA node {}", node->id) : "in all");
  }
}

/// nvidia-smi shows only the CPUs of its cpuset.
void find_cpuset(SmiRows gpus, MachineFacts& facts) {
  CpuSet shown;
  CpuSet in_their_nodes;
  for (const SmiTable::Row& row : gpus) {
    if (row.cpus.empty() || is_cut_short(row)) return;
    shown |= row.cpus;
  }
  for (const NumaNode& node : facts.numa_nodes) {
    if (node.cpus.intersects(shown)) in_their_nodes |= node.cpus;
  }
  if (shown.includes(in_their_nodes)) return;
  facts.allowed = shown;
  facts.assumptions.emplace_back(
      "The GPUs' CPU affinities are narrower than their NUMA nodes, so only those CPUs count as "
      "allowed.");
}

void add_memory_nodes(SmiRows gpus, MachineFacts& facts) {
  for (const SmiTable::Row& row : gpus) {
    if (!row.memory_node) continue;
    auto node = std::ranges::find(facts.numa_nodes, *row.memory_node, &NumaNode::id);
    if (node == facts.numa_nodes.end()) node = facts.numa_nodes.insert(node, {*row.memory_node});
    if (!node->cpus.empty()) continue;
    node->memory = MemoryKind::special;
    node->nearest = first_node_of(row);
  }
}

/// Without lscpu, only a second range of CPUs at a constant distance hints at hardware threads.
void guess_cores(MachineFacts& facts) {
  const auto first = std::ranges::find_if(facts.numa_nodes,
                                          [](const NumaNode& node) { return !node.cpus.empty(); });
  if (first != facts.numa_nodes.end() && first->cpus.ranges().size() == 2) {
    const int stride = first->cpus.ranges()[1].first - first->cpus.first();
    facts.cores = strided_cores(facts.cpus, facts.numa_nodes, 2, stride);
  }
  const std::string guess = facts.cores.empty()
                                ? "each CPU counts as a core, so two ranks may share one"
                                : fmt::format("CPUs {} and {} are taken to share one, and so on",
                                              facts.cores[0].first(), facts.cores[0].last());
  facts.assumptions.push_back(
      fmt::format("Without lscpu the text cannot tell which CPUs share a core: {}.", guess));
  if (facts.cores.empty()) facts.cores = strided_cores(facts.cpus, {}, 1, 1);
}

void find_cores(const Lscpu& lscpu, MachineFacts& facts) {
  const int count = facts.cpus.size();
  const int threads = *lscpu.threads;
  const int stride = std::max(1, count / threads);
  // Where the NUMA nodes allow both ways to number threads, the kind of machine decides.
  for (const int distance : {lscpu.threads_are_adjacent ? 1 : stride, stride, 1}) {
    if (facts.cores.empty())
      facts.cores = strided_cores(facts.cpus, facts.numa_nodes, threads, distance);
  }
  if (lscpu.cores && (*lscpu.cores > count || *lscpu.cores * threads < count) &&
      facts.cpus.ranges().size() == 1) {
    refuse("lscpu has {} of {}, but {}", counted(*lscpu.cores, "core"), counted(threads, "thread"),
           counted(count, "CPU"));
  }
  if (lscpu.cores && std::ssize(facts.cores) != *lscpu.cores && threads == 2 &&
      *lscpu.cores < count && *lscpu.cores * 2 > count) {
    // A hybrid processor numbers its cores of two threads first.
    const std::vector<int> cpus = facts.cpus.to_vector();
    const auto paired = static_cast<std::size_t>(2 * (count - *lscpu.cores));
    facts.cores.clear();
    for (std::size_t at = 0; at < cpus.size(); at += at < paired ? 2 : 1) {
      facts.cores.push_back({cpus[at], cpus[at < paired ? at + 1 : at]});
      if (at >= paired) facts.efficiency_cpus.insert(cpus[at]);
    }
  }
  if (facts.cores.empty()) {
    facts.cores = strided_cores(facts.cpus, {}, 1, 1);
    facts.assumptions.emplace_back(
        "lscpu's CPUs fall into no usual pattern of cores, so each counts as one, and two ranks "
        "may share a core.");
  } else if (threads > 1) {
    facts.assumptions.push_back(
        fmt::format("lscpu does not say which CPUs share a core: {} are taken to, and so on.",
                    to_string(facts.cores.front())));
  }
}

void find_packages(std::optional<int> sockets, MachineFacts& facts) {
  std::vector<CpuSet> parts;
  for (const NumaNode& node : facts.numa_nodes) {
    if (!node.cpus.empty()) parts.push_back(node.cpus);
  }
  if (sockets && parts.size() <= 1) parts = facts.cores;
  if (!sockets || parts.size() % *sockets != 0) {
    if (!sockets || parts.size() < facts.cores.size()) facts.packages = parts;
    facts.assumptions.emplace_back(
        "The text does not tell the sockets, so each NUMA node counts as one.");
    return;
  }
  facts.packages.resize(*sockets);
  for (std::size_t at = 0; at < parts.size(); ++at)
    facts.packages[at / (parts.size() / *sockets)] |= parts[at];
}

}  // namespace

MachineFacts pasted_cpus(const SmiTable& table, const std::optional<Lscpu>& lscpu) {
  const SmiRows gpus = SmiRows(table.rows).first(table.gpus);
  require_consistent_affinities(gpus);
  MachineFacts facts;
  if (lscpu) {
    require_within_lscpu(gpus, *lscpu);
    facts.cpus = lscpu->cpus;
    facts.numa_nodes = lscpu->nodes;
  }
  const bool knows_nodes = !facts.numa_nodes.empty();
  if (knows_nodes) {
    find_cpuset(gpus, facts);
  } else {
    facts.numa_nodes = nodes_of_affinities(gpus);
    for (const SmiTable::Row& row : gpus) facts.cpus |= row.cpus;
  }
  add_memory_nodes(gpus, facts);
  if (facts.cpus.empty()) {
    facts.notes.emplace_back("The text names no CPUs; add the output of lscpu to it.");
    return facts;
  }
  if (!knows_nodes) {
    facts.assumptions.emplace_back(
        "The NUMA nodes are the GPUs' CPU affinities, so any without a GPU are missing.");
    if (std::ranges::any_of(gpus, is_cut_short))
      facts.assumptions.emplace_back(
          "nvidia-smi cuts lists of single CPUs short, so most CPUs are missing; add the output of "
          "lscpu.");
  }
  if (lscpu && lscpu->threads && !lscpu->cpus.empty()) {
    find_cores(*lscpu, facts);
  } else {
    guess_cores(facts);
  }
  find_packages(lscpu ? lscpu->sockets : std::nullopt, facts);
  return facts;
}

}  // namespace rankfit
