#pragma once

#include <span>
#include <string>

namespace rankfit::cli {

/// Host names in Slurm's notation, "node[0-3,7],login", cut short if it would fill a screen.
std::string host_list(std::span<const std::string> hosts);

/// The same, however long.
std::string whole_host_list(std::span<const std::string> hosts);

/// The line above a table that stands for these hosts, which have `ranks` ranks each.
std::string block_heading(std::span<const std::string> hosts, std::size_t ranks);

/// "rank 3" or "ranks 0-7,16", cut short in the same way.
std::string rank_list(std::span<const int> ascending);

}  // namespace rankfit::cli
