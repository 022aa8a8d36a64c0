#pragma once

#include <optional>
#include <rankfit/plan.hpp>
#include <string>
#include <vector>

#include "core/order/grid.hpp"
#include "core/order/mapper.hpp"

namespace rankfit::order {

/// The options of `rankfit order`, one for one.
struct OrderRequest {
  std::string traffic;
  std::optional<Grid> grid;

  std::string slots;
  std::string topology;
  std::optional<int> ranks;
  std::optional<int> nodes;
  std::optional<int> ranks_per_node;
  std::string hostfile;
  std::string nodelist;
  std::string topology_conf;
  PlanOptions placement;
  std::vector<std::int64_t> distances;
  std::vector<OptionSetting> given;  ///< the command line, which no default overrides
};

/// A job's traffic and slots.
struct OrderJob {
  Traffic traffic;
  Slots slots;
  bool hosts_are_named = true;  ///< else they are node0, node1 and so on
  std::vector<Host> hosts;      ///< with `plan`, where the slots come from one
  std::optional<Plan> plan;
  std::vector<std::string> notes;
};

/// Reads the request's files. Options that contradict one another are an Error of kind input.
OrderJob load_job(const OrderRequest& request);

}  // namespace rankfit::order
