#pragma once

#include <optional>
#include <rankfit/plan.hpp>
#include <string>
#include <vector>

#include "core/order/grid.hpp"
#include "core/order/job.hpp"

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

/// Reads the request's files. Options that contradict one another are an Error of kind input.
OrderJob load_job(const OrderRequest& request);

}  // namespace rankfit::order
