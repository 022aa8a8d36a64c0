#pragma once

#include <string>

#include "core/order/mapper.hpp"
#include "core/order/nodes/node_order.hpp"

namespace rankfit::cli {

/// One sentence on what the order, or the file that is written for it, gains.
std::string cost_verdict(order::Cost before, order::Cost after, std::string_view noun = "order");

/// The same for an order of nodes, with the groups that it splits.
std::string order_verdict(const order::NodeJob& job, const order::NodeOrder& result);

/// Before and after as a table, and the verdict.
std::string render_order_summary(const order::SlotTree& tree, const order::Order& result);
std::string render_order_summary(const order::NodeJob& job, const order::NodeOrder& result);

/// What is gained by applying the part of an order that a host file lacks, and how to.
std::string inside_hosts_advice(const order::Order& result);

/// Names the spare hosts, or is empty.
std::string left_out_text(const order::NodeJob& job, const order::NodeOrder& result);

}  // namespace rankfit::cli
