#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/order/job.hpp"
#include "core/order/nodes/node_order.hpp"

namespace rankfit::order {

/// `format` is "json" or "yaml".
std::string order_document(const SlotTree& tree, const Order& order, std::string_view format);
std::string order_document(const NodeJob& job, const NodeOrder& order,
                           std::span<const std::string> notes, std::string_view format);

/// The traffic between slots as two heat maps: in the order given, and in `order`.
std::string order_svg(const Traffic& traffic, const SlotTree& tree, const Order& order);

/// The domains with their hosts, coloured by group or by stage: in the order given, and in `order`.
std::string order_svg(const NodeJob& job, const NodeOrder& order);

struct LauncherFile {
  std::string text;
  Cost cost = 0;  ///< of a job that is started with this file and nothing else

  std::vector<std::string> notes;  ///< what the form cannot express
};

/// `format` is "cray", "slurm", "hydra" or "rankfile". `cores_per_rank` is for a rankfile whose
/// slots come from no plan.
LauncherFile order_for_launcher(const OrderJob& job, const SlotTree& tree, const Order& order,
                                std::string_view format, int cores_per_rank);
/// The same, where `format` may also be "nodes".
LauncherFile order_for_launcher(const NodeJob& job, const NodeOrder& order, std::string_view format,
                                int cores_per_rank);

}  // namespace rankfit::order
