#pragma once

#include <optional>
#include <rankfit/plan.hpp>
#include <vector>

#include "core/order/mapper.hpp"

namespace rankfit::order {

/// A job's traffic and slots.
struct OrderJob {
  Traffic traffic;
  Slots slots;
  bool hosts_are_named = true;  ///< else they are node0, node1 and so on
  std::vector<Host> hosts;      ///< with `plan`, where the slots come from one
  std::optional<Plan> plan;
};

}  // namespace rankfit::order
