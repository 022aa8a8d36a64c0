#pragma once

#include <functional>
#include <optional>
#include <rankfit/plan.hpp>

#include "formats/hosts/hostfile.hpp"

namespace rankfit {

/// Gives each entry its machine. `hostfile` is where they came from, if anywhere.
std::vector<Host> hosts_of_entries(std::vector<HostEntry> entries, const std::string& hostfile,
                                   const std::function<Topology()>& usual);

/// The hosts that a hostfile lists, or else `nodes` (by default one) named node0, node1 and so on.
/// Those that name no machine of their own are like `usual`, which is only read if there are any.
std::vector<Host> load_hosts(const std::function<Topology()>& usual, std::optional<int> nodes,
                             const std::string& hostfile, OptionStyle style);

}  // namespace rankfit
