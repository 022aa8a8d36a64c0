#include "core/launch/exports.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

using NodeRanks = std::vector<const Placement*>;

/// Hexadecimal, with bit i for each number i.
std::string hex_mask(const std::vector<int>& numbers) {
  std::vector<int> nibbles(std::ranges::max(numbers) / 4 + 1, 0);
  for (const int number : numbers) nibbles[number / 4] |= 1 << number % 4;
  std::string mask = "0x";
  for (const int nibble : std::views::reverse(nibbles)) mask += "0123456789abcdef"[nibble];
  return mask;
}

std::vector<int> ordinals_of(const Placement& rank) {
  std::vector<int> ordinals;
  ordinals.reserve(rank.gpus.size());
  for (const PlacedGpu& gpu : rank.gpus) ordinals.push_back(gpu.ordinal);
  return ordinals;
}

template <class Describe>
std::string comma_list(const NodeRanks& ranks, Describe describe) {
  std::string list;
  for (const Placement* rank : ranks) list.append(list.empty() ? "" : ",").append(describe(*rank));
  return list;
}

struct CommonLayout {
  NodeRanks ranks;  ///< of the first node
  std::size_t nodes = 0;
  bool in_blocks = true;
  bool cyclic = true;
};

/// srun and Hydra apply one list to every node.
CommonLayout common_layout(const Plan& plan, std::string_view launcher) {
  std::unordered_map<std::string_view, std::size_t> node_of;
  CommonLayout layout;
  for (const Placement& rank : plan.ranks) {
    if (node_of.try_emplace(rank.host, node_of.size()).first->second == 0)
      layout.ranks.push_back(&rank);
  }
  layout.nodes = node_of.size();
  const std::size_t each = layout.ranks.size();
  for (const Placement& rank : plan.ranks) {
    const std::size_t local = rank.local_rank;
    const std::size_t node = node_of[rank.host];
    if (plan.ranks.size() != each * layout.nodes || local >= each ||
        rank.cpus != layout.ranks[local]->cpus ||
        ordinals_of(rank) != ordinals_of(*layout.ranks[local])) {
      refuse(
          "{} takes one layout for all nodes, and this plan's nodes differ; use the same number of "
          "ranks on nodes that are "
          "alike, --format rankfile, or rankfit run",
          launcher);
    }
    layout.in_blocks = layout.in_blocks && std::cmp_equal(rank.rank, node * each + local);
    layout.cyclic = layout.cyclic && std::cmp_equal(rank.rank, local * layout.nodes + node);
  }
  return layout;
}

std::vector<int> whole_cores(const Topology& topology, const Placement& rank) {
  if (topology.allowed_cpus() != topology.cpus()) {
    refuse(
        "a rankfile counts cores, and how Open MPI counts them inside a cpuset is not documented; "
        "use rankfit run");
  }
  std::vector<int> cores = topology.cores_of(rank.cpus);
  if (!std::ranges::all_of(
          cores, [&](int core) { return rank.cpus.includes(topology.cores()[core].cpus); })) {
    refuse(
        "a rankfile gives whole cores, and rank {} has only some threads of one (CPUs {}); use "
        "rankfit run",
        rank.rank, to_string(rank.cpus));
  }
  return cores;
}

}  // namespace

std::string as_rankfile(const Plan& plan, const std::vector<Host>& hosts, bool unnamed) {
  std::unordered_map<std::string_view, std::size_t> index_of;
  for (const Host& host : hosts) index_of.emplace(host.name, index_of.size());
  std::string text;
  for (const Placement& rank : plan.ranks) {
    const std::size_t host = index_of.at(rank.host);
    std::string name = printable(rank.host);
    if (unnamed) name = hosts.size() == 1 ? "localhost" : fmt::format("+n{}", host);
    text += fmt::format("rank {}={} slot={}\n", rank.rank, name,
                        number_ranges(whole_cores(hosts[host].topology, rank)));
  }
  return text;
}

std::string as_srun_options(const Plan& plan) {
  const CommonLayout layout = common_layout(plan, "srun");
  if (!layout.in_blocks && !layout.cyclic)
    refuse("srun numbers ranks in blocks or in turn, and this plan does neither");
  std::string line = fmt::format(
      "--nodes={} --ntasks={} --ntasks-per-node={} --distribution={} --cpu-bind=mask_cpu:{}",
      layout.nodes, plan.ranks.size(), layout.ranks.size(), layout.in_blocks ? "block" : "cyclic",
      comma_list(layout.ranks,
                 [](const Placement& rank) { return hex_mask(rank.cpus.to_vector()); }));
  const std::size_t gpus = layout.ranks.front()->gpus.size();
  if (gpus == 1) {
    line += " --gpu-bind=map_gpu:" + comma_list(layout.ranks, [](const Placement& rank) {
              return std::to_string(rank.gpus.front().ordinal);
            });
  } else if (gpus > 1) {
    line += " --gpu-bind=mask_gpu:" + comma_list(layout.ranks, [](const Placement& rank) {
              return hex_mask(ordinals_of(rank));
            });
  }
  return line + '\n';
}

std::string as_hydra_options(const Plan& plan) {
  const CommonLayout layout = common_layout(plan, "Hydra");
  if (!layout.in_blocks)
    refuse("Hydra's list needs ranks numbered node by node; drop --rank-by node");
  const std::string bindings = comma_list(layout.ranks, [](const Placement& rank) {
    std::string cpus;
    for (const int cpu : rank.cpus.to_vector())
      cpus.append(cpus.empty() ? "" : "+").append(std::to_string(cpu));
    return cpus;
  });
  return fmt::format("-n {} -ppn {} -bind-to user:{}\n", plan.ranks.size(), layout.ranks.size(),
                     bindings);
}

}  // namespace rankfit
