#include "core/order/nodes/node_job.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit::order {
namespace {

int ranks_per_node_of(const Options& request, const std::vector<HostEntry>& hosts) {
  if (request.ranks_per_node) return *request.ranks_per_node;
  const auto other = std::ranges::adjacent_find(hosts, std::not_equal_to(), &HostEntry::slots);
  if (other != hosts.end()) {
    refuse("{} and {} differ in their slots, and whole nodes must be alike; give --ranks-per-node",
           in_quotes(other->name), in_quotes(std::next(other)->name));
  }
  if (hosts.empty() || hosts.front().slots < 1)
    refuse("say how many ranks each node has, with --ranks-per-node");
  return *hosts.front().slots;
}

}  // namespace

NodeJob node_job_of(const Options& request, const HostSources& sources,
                    const std::optional<Traffic>& traffic, std::vector<std::string>& notes) {
  const std::optional<int> stated = traffic ? traffic->ranks() : stated_ranks(request);
  JobHosts hosts = hosts_for(request, sources, stated, notes);
  const int each = ranks_per_node_of(request, hosts.list);
  const std::int64_t slots = std::ssize(hosts.list) * each;
  if (slots == 0)
    refuse("the mesh leaves a size open, so give the job's size with -n, --nodes or its hosts");
  if (slots > limits::ranks) refuse("the slots are past the limit of {}", limits::ranks);
  const int ranks = stated.value_or(static_cast<int>(slots));
  if (ranks > slots)
    refuse("the job has {}, and the hosts only {}", counted(ranks, "rank"), counted(slots, "slot"));
  if (ranks % each != 0) refuse("{} do not fill whole nodes of {}", counted(ranks, "rank"), each);

  std::vector<std::string> names;
  names.reserve(hosts.list.size());
  for (HostEntry& host : hosts.list) names.push_back(std::move(host.name));
  if (sources.network) {
    sources.network->require(names);
  } else {
    notes.emplace_back(
        "no network is known, so all orders are alike; give --topology-conf or --slots");
  }
  NodeJob job{HostTree(std::move(names), sources.network ? &*sources.network : nullptr),
              hosts.are_named, each};
  job.mesh = traffic ? Mesh{ranks} : mesh_of(request, ranks);
  job.traffic = traffic ? node_traffic_of(*traffic, each) : node_traffic_of(job.mesh, each);
  return job;
}

}  // namespace rankfit::order
