#include "formats/launchers/exports.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

using PlacementsOfNode = std::vector<const Placement*>;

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
std::string comma_list(const PlacementsOfNode& ranks, Describe describe) {
  std::string list;
  for (const Placement* rank : ranks) add_item(list, ",", describe(*rank));
  return list;
}

struct CommonLayout {
  PlacementsOfNode ranks;  ///< of the first node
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
          "ranks on nodes that are alike, --format rankfile, or rankfit run",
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

/// A step has no GPUs unless it asks for them. It asks for all of a node's, because Slurm may count
/// the mapped ones among only those that the step has.
std::string srun_gpu_options(const PlacementsOfNode& ranks, const std::vector<Host>& hosts) {
  const auto ranks_with = [&](std::size_t gpus) {
    return std::ranges::count(ranks, gpus, [](const Placement* rank) { return rank->gpus.size(); });
  };
  if (ranks_with(0) == std::ssize(ranks)) return "";
  if (ranks_with(0) > 0) refuse("srun cannot map GPUs to only some ranks; use rankfit run");
  const Topology& topology = std::ranges::find(hosts, ranks.front()->host, &Host::name)->topology;
  const auto on_node =
      std::ranges::count(topology.facts().gpus, ranks.front()->gpus.front().vendor, &Gpu::vendor);
  const bool one_each = ranks_with(1) == std::ssize(ranks);
  return fmt::format(
      " --gpus-per-node={} --gpu-bind={}:{}", on_node, one_each ? "map_gpu" : "mask_gpu",
      comma_list(ranks, [&](const Placement& rank) {
        return one_each ? std::to_string(rank.gpus.front().ordinal) : hex_mask(ordinals_of(rank));
      }));
}

CommonLayout hydra_layout(const Plan& plan) {
  CommonLayout layout = common_layout(plan, "Hydra");
  if (!layout.in_blocks)
    refuse("Hydra's list needs ranks numbered node by node; drop --rank-by node");
  return layout;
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

std::string as_srun_options(const Plan& plan, const std::vector<Host>& hosts) {
  const CommonLayout layout = common_layout(plan, "srun");
  if (!layout.in_blocks && !layout.cyclic)
    refuse("srun numbers ranks in blocks or in turn, and this plan does neither");
  std::string line = fmt::format(
      "--nodes={} --ntasks={} --ntasks-per-node={} --distribution={} --cpu-bind=mask_cpu:{}",
      layout.nodes, plan.ranks.size(), layout.ranks.size(), layout.in_blocks ? "block" : "cyclic",
      comma_list(layout.ranks,
                 [](const Placement& rank) { return hex_mask(rank.cpus.to_vector()); }));
  return line + srun_gpu_options(layout.ranks, hosts) + '\n';
}

std::string as_intel_mpi_options(const Plan& plan) {
  const CommonLayout layout = hydra_layout(plan);
  return fmt::format("-n {} -ppn {} -genv I_MPI_PIN_DOMAIN=[{}]\n", plan.ranks.size(),
                     layout.ranks.size(), comma_list(layout.ranks, [](const Placement& rank) {
                       return hex_mask(rank.cpus.to_vector());
                     }));
}

std::string as_hydra_options(const Plan& plan) {
  const CommonLayout layout = hydra_layout(plan);
  const std::string bindings = comma_list(layout.ranks, [](const Placement& rank) {
    std::string cpus;
    for (const int cpu : rank.cpus.to_vector()) add_item(cpus, "+", std::to_string(cpu));
    return cpus;
  });
  return fmt::format("-n {} -ppn {} -bind-to user:{}\n", plan.ranks.size(), layout.ranks.size(),
                     bindings);
}

}  // namespace rankfit
