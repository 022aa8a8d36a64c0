#include "core/launch/launcher_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace rankfit {
namespace {

using Pieces = std::vector<std::string>;

int total_ranks(const Relaunch& job) {
  int ranks = 0;
  for (const RelaunchedNode& node : job.nodes) ranks += node.ranks;
  return ranks;
}

int most(const Relaunch& job, int RelaunchedNode::* measure) {
  return std::ranges::max(job.nodes, {}, measure).*measure;
}

bool ranks_outnumber(const Relaunch& job, int RelaunchedNode::* measure) {
  return std::ranges::any_of(
      job.nodes, [&](const RelaunchedNode& node) { return node.ranks > node.*measure; });
}

/// A few hosts are named. A job on many is taken to be in an allocation, which names them.
std::string spread(const Relaunch& job, std::string_view hosts_option,
                   fmt::format_string<int> per_node_option) {
  constexpr std::size_t most_named = 8;
  const auto is_plain = [](const RelaunchedNode& node) {
    return shell_word(node.host) == node.host;
  };
  if (job.nodes.size() == 1) return {};
  if (job.nodes.size() > most_named || !std::ranges::all_of(job.nodes, is_plain)) {
    return fmt::format(per_node_option, most(job, &RelaunchedNode::ranks));
  }
  std::string hosts;
  for (const RelaunchedNode& node : job.nodes) {
    add_item(hosts, ",", fmt::format("{}:{}", node.host, node.ranks));
  }
  return fmt::format("{} {}", hosts_option, hosts);
}

}  // namespace

Pieces srun_line(const Relaunch& job) {
  const int per_node = most(job, &RelaunchedNode::ranks);
  const int cpus_each = job.slurm_cpus.value_or(0) / per_node;
  const int gpus = job.slurm_gpus ? most(job, &RelaunchedNode::gpus) : 0;
  const bool crowded = job.slurm_cpus && cpus_each == 0;
  return {fmt::format("srun -N {} -n {}", job.nodes.size(), total_ranks(job)),
          job.nodes.size() > 1 ? fmt::format("--ntasks-per-node={}", per_node) : "",
          cpus_each > 0 ? fmt::format("-c {}", cpus_each) : "",
          crowded ? "--overcommit" : "",
          job.shares_node ? "--cpu-bind=cores" : "--cpu-bind=none",
          gpus > 0 ? fmt::format("--gpus-per-node={} --gpu-bind=none", gpus) : "",
          "--kill-on-bad-exit"};
}

Pieces open_mpi_line(const Relaunch& job) {
  return {fmt::format("mpirun -n {}", total_ranks(job)), spread(job, "-H", "--map-by ppr:{}:node"),
          ranks_outnumber(job, &RelaunchedNode::cores) ? "--oversubscribe" : "", "--bind-to none"};
}

Pieces hydra_line(const Relaunch& job) {
  return {fmt::format("mpiexec -n {}", total_ranks(job)), spread(job, "-hosts", "-ppn {}")};
}

Pieces pals_line(const Relaunch& job) {
  return {fmt::format("mpiexec -n {} --ppn {} --cpu-bind none", total_ranks(job),
                      most(job, &RelaunchedNode::ranks))};
}

Pieces flux_line(const Relaunch& job) {
  return {fmt::format("flux run -N {} -n {} --exclusive", job.nodes.size(), total_ranks(job))};
}

// Flux spreads the tasks evenly over whole nodes. Where they do not divide, only Flux itself knows
// a node's number, and it has filled in the template since version 0.70.
std::string flux_run_options(const Relaunch& job) {
  const int nodes = static_cast<int>(job.nodes.size());
  const int ranks = total_ranks(job);
  if (nodes == 1 || nodes == ranks) return {};
  if (ranks % nodes == 0) return fmt::format("--local-size {}", ranks / nodes);
  return "--local-size '{{node.ntasks}}'";
}

Pieces jsrun_line(const Relaunch& job) {
  return {fmt::format("jsrun -n {} -r 1 -a {} -c ALL_CPUS -g ALL_GPUS -b none", job.nodes.size(),
                      most(job, &RelaunchedNode::ranks))};
}

Pieces torchrun_line(const Relaunch& job) {
  return {
      fmt::format("torchrun --no-python --nproc-per-node {}", most(job, &RelaunchedNode::ranks))};
}

Pieces deepspeed_line(const Relaunch& job) {
  return {fmt::format("deepspeed --no_python --no_local_rank --num_gpus {}",
                      most(job, &RelaunchedNode::ranks))};
}

Pieces horovod_line(const Relaunch& job) {
  return {fmt::format("horovodrun --gloo -np {}", total_ranks(job))};
}

}  // namespace rankfit
