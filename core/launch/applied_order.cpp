#include "core/launch/applied_order.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/job/host_index.hpp"
#include "core/launch/launcher_variables.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {

int node_rank_in(std::span<const std::string> hosts, const Environment& environment,
                 const std::string& host_name) {
  HostIndex index;
  for (const std::string& host : hosts) {
    if (!index.add(host)) refuse("the host {} is listed twice", in_quotes(host));
  }
  const std::string_view chosen = trim(lookup(environment, "RANKFIT_NODE_NAME").value_or(""));
  const std::string_view name =
      chosen.empty() ? slurm::node_name(environment).value_or(host_name) : chosen;
  std::optional<int> rank = index.find(name);
  if (!rank && chosen.empty()) rank = index.find(host_name);
  if (rank) return *rank;
  refuse(
      "this node, {}, is not among the order's {}; start the job only on those, or give the node's "
      "name in RANKFIT_NODE_NAME",
      in_quotes(name), counted(hosts.size(), "host"));
}

EnvironmentChanges renumbered_rank(std::span<const std::string> hosts, const Launcher& launcher,
                                   const Environment& environment, const std::string& host_name) {
  if (launcher.kind != LauncherKind::torchrun && launcher.kind != LauncherKind::slurm)
    refuse(
        "only the ranks of torchrun and srun can be renumbered; give another launcher the hosts in "
        "this order");
  if (!launcher.local_rank || !launcher.local_size || !launcher.world_size)
    refuse("{} does not say how many ranks the job and this node have", to_string(launcher.kind));
  const int node_rank = node_rank_in(hosts, environment, host_name);
  const int ranks = *launcher.world_size;
  if (std::ssize(hosts) * *launcher.local_size != ranks) {
    refuse("the job has {}, and not {} on each of the order's {}", counted(ranks, "rank"),
           *launcher.local_size, counted(hosts.size(), "host"));
  }
  const int rank = node_rank * *launcher.local_size + *launcher.local_rank;

  EnvironmentChanges changes;
  auto& variables = changes.variables;
  variables["RANK"] = std::to_string(rank);
  variables["WORLD_SIZE"] = std::to_string(ranks);
  for (const char* name : {"GROUP_RANK", "NODE_RANK"}) {
    if (environment.contains(name)) variables[name] = std::to_string(node_rank);
  }
  if (rank_number(environment, "ROLE_WORLD_SIZE") == ranks)
    variables["ROLE_RANK"] = std::to_string(rank);
  for (const auto& [name, value] : slurm::renumbered_task(environment, ranks, rank, node_rank))
    variables[name] = value;
  // Unless torchrun's agent serves the store, rank 0 does, and the others must find its new host.
  if (lookup(environment, "TORCHELASTIC_USE_AGENT_STORE") != "True")
    variables["MASTER_ADDR"] = hosts.front();
  return changes;
}

int slot_in_order(std::span<const int> slot_of, const Launcher& launcher) {
  if (!launcher.world_rank) refuse("the launcher does not say which rank of the job this is");
  const int ranks = launcher.world_size.value_or(
      std::max(*launcher.world_rank + 1, static_cast<int>(slot_of.size())));
  if (ranks != std::ssize(slot_of) || *launcher.world_rank >= ranks)
    refuse("the order has {}, and the job {}", counted(slot_of.size(), "rank"), ranks);
  return slot_of[*launcher.world_rank];
}

}  // namespace rankfit
