#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/order/job_hosts.hpp"
#include "core/order/nodes/host_tree.hpp"
#include "core/order/nodes/node_traffic.hpp"

namespace rankfit::order {

/// A job whose nodes each keep consecutive ranks.
struct NodeJob {
  HostTree hosts;  ///< as many as the job has nodes, or more
  bool hosts_are_named = true;
  int ranks_per_node = 1;
  Mesh mesh;  ///< without axes for other traffic
  NodeTraffic traffic;

  [[nodiscard]] int nodes() const { return traffic.between.ranks(); }
};

/// The job that the options describe. It has `traffic`, or else a mesh.
NodeJob node_job_of(const Options& request, const HostSources& sources,
                    const std::optional<Traffic>& traffic, std::vector<std::string>& notes);

}  // namespace rankfit::order
