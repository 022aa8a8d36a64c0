#pragma once

#include <functional>
#include <rankfit/order.hpp>
#include <variant>
#include <vector>

#include "api/process.hpp"
#include "core/order/job.hpp"
#include "core/order/nodes/node_order.hpp"

namespace rankfit::api {

struct OrderedJob {
  order::OrderJob job;
  order::SlotTree tree;
  order::Order order;
  std::vector<std::string> notes;
};

/// Orders the job that `given` describes, on all the CPUs that this process holds. Any of its
/// threads may tell `progress` a fraction that is done.
OrderedJob order_job(const Settings& given, const std::function<void(double)>& progress);

struct OrderedNodes {
  order::NodeJob job;
  order::NodeOrder order;
  std::vector<std::string> notes;
};

/// The same where each node keeps consecutive ranks.
OrderedNodes order_nodes(const Settings& given, const std::function<void(double)>& progress = {});

/// This node's rank in the order. A node that is not in it is an Error.
int own_node_rank(const OrderedNodes& ordered);

/// A halo exchange on a grid that is numbered as by MPI_Cart_create.
struct CartesianGrid {
  std::vector<int> dims;
  std::vector<int> periods;
};

/// What a running rank says of its traffic.
using RankTraffic = std::variant<std::vector<Neighbour>, CartesianGrid>;

/// Collective: this process's number in a better order of the running job.
NewRank new_rank(Communicator& job, const RankTraffic& traffic, OrderOptions options,
                 GpuQuery gpu_query, const std::function<bool()>& interrupted = {});

}  // namespace rankfit::api
