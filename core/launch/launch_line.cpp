#include "core/launch/launch_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace rankfit {
namespace {

using Pieces = std::vector<std::string>;

int total_ranks(const Relaunch& job) {
  int ranks = 0;
  for (const NodeShare& node : job.nodes) ranks += node.ranks;
  return ranks;
}

int most(const Relaunch& job, int NodeShare::* measure) {
  return std::ranges::max(job.nodes, {}, measure).*measure;
}

bool ranks_outnumber(const Relaunch& job, int NodeShare::* measure) {
  return std::ranges::any_of(job.nodes,
                             [&](const NodeShare& node) { return node.ranks > node.*measure; });
}

/// A few hosts are named. A job on many is taken to be in an allocation, which names them.
std::string spread(const Relaunch& job, std::string_view hosts_option,
                   fmt::format_string<int> per_node_option) {
  constexpr std::size_t most_named = 8;
  const auto is_plain = [](const NodeShare& node) { return shell_word(node.host) == node.host; };
  if (job.nodes.size() == 1) return {};
  if (job.nodes.size() > most_named || !std::ranges::all_of(job.nodes, is_plain)) {
    return fmt::format(per_node_option, most(job, &NodeShare::ranks));
  }
  std::string hosts;
  for (const NodeShare& node : job.nodes) {
    hosts += fmt::format("{}{}:{}", hosts.empty() ? "" : ",", node.host, node.ranks);
  }
  return fmt::format("{} {}", hosts_option, hosts);
}

Pieces srun_line(const Relaunch& job) {
  const int per_node = most(job, &NodeShare::ranks);
  const int cpus_each = job.slurm_cpus.value_or(0) / per_node;
  const int gpus = job.slurm_gpus ? most(job, &NodeShare::gpus) : 0;
  const bool crowded = job.slurm_cpus && cpus_each == 0;
  return {fmt::format("srun -N {} -n {}", job.nodes.size(), total_ranks(job)),
          job.nodes.size() > 1 ? fmt::format("--ntasks-per-node={}", per_node) : "",
          cpus_each > 0 ? fmt::format("-c {}", cpus_each) : "",
          crowded ? "--overcommit" : "",
          job.shares_node ? "--cpu-bind=cores" : "--cpu-bind=none",
          gpus > 0 ? fmt::format("--gpus-per-node={} --gpu-bind=none", gpus) : "",
          "--kill-on-bad-exit"};
}

/// Starts the ranks unbound, each seeing all of the job's GPUs on its node.
Pieces launcher_line(const Relaunch& job) {
  const int ranks = total_ranks(job);
  const int per_node = most(job, &NodeShare::ranks);
  switch (job.launcher) {
    case LauncherKind::open_mpi:
      return {fmt::format("mpirun -n {}", ranks), spread(job, "-H", "--map-by ppr:{}:node"),
              ranks_outnumber(job, &NodeShare::cores) ? "--oversubscribe" : "", "--bind-to none"};
    case LauncherKind::hydra:
    case LauncherKind::mvapich:
      return {fmt::format("mpiexec -n {}", ranks), spread(job, "-hosts", "-ppn {}")};
    case LauncherKind::slurm:
      return srun_line(job);
    case LauncherKind::pals:
      return {fmt::format("mpiexec -n {} --ppn {} --cpu-bind none", ranks, per_node)};
    case LauncherKind::flux:
      return {fmt::format("flux run -N {} -n {} --exclusive", job.nodes.size(), ranks)};
    case LauncherKind::jsrun:
      return {fmt::format("jsrun -n {} -r 1 -a {} -c ALL_CPUS -g ALL_GPUS -b none",
                          job.nodes.size(), per_node)};
    case LauncherKind::torchrun:
      return {fmt::format("torchrun --no-python --nproc-per-node {}", per_node)};
    case LauncherKind::none:
    case LauncherKind::unknown:
      break;
  }
  return {};
}

}  // namespace

bool knows_launch_line(LauncherKind launcher) {
  return launcher != LauncherKind::none && launcher != LauncherKind::unknown;
}

std::vector<std::string> launch_line(const Relaunch& job) {
  Pieces line = launcher_line(job);
  if (!job.variables.empty()) {
    std::string& assignments = line.emplace_back("env");
    for (const std::string& variable : job.variables) assignments += ' ' + shell_word(variable);
  }
  line.push_back(shell_word(job.rankfit) + " run");
  line.insert(line.end(), job.run_options.begin(), job.run_options.end());
  std::string& program = line.emplace_back("--");
  for (const std::string& word : job.program) program += ' ' + shell_word(word);
  std::erase(line, "");
  return line;
}

}  // namespace rankfit
