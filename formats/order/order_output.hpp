#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/order/job.hpp"

namespace rankfit::order {

/// `format` is "json" or "yaml".
std::string order_document(const SlotTree& tree, const Order& order, std::string_view format);

/// The traffic between slots as two heat maps: in the order given, and in `order`.
std::string order_svg(const Traffic& traffic, const SlotTree& tree, const Order& order);

struct LauncherFile {
  std::string text;
  std::vector<std::string> notes;  ///< what the form cannot express
};

/// `format` is "cray", "slurm", "hydra" or "rankfile". `cores_per_rank` is for a rankfile whose
/// slots come from no plan.
LauncherFile order_for_launcher(const OrderJob& job, const SlotTree& tree, const Order& order,
                                std::string_view format, int cores_per_rank);

/// "12.3 GB"
std::string byte_amount(std::int64_t bytes);

}  // namespace rankfit::order
