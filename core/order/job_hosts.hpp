#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/launch/slurm.hpp"
#include "core/options/options.hpp"
#include "core/order/network.hpp"
#include "core/order/slots.hpp"

namespace rankfit::order {

/// What the files and the environment say of a job's hosts.
struct HostSources {
  std::vector<HostEntry> listed;  ///< in a hostfile or a file of slots
  std::optional<Network> network;
  std::optional<slurm::Allocation> allocation;
};

struct JobHosts {
  std::vector<HostEntry> list;  ///< with the slots of --ranks-per-node, if that is given
  bool are_named = true;        ///< else they are node0, node1 and so on
};

/// The hosts that the user named, else those of an allocation that holds the job, else those of the
/// network. An order of whole nodes may choose among all of them, and so needs no number of ranks.
JobHosts hosts_for(const Options& request, const HostSources& sources, std::optional<int> ranks,
                   std::vector<std::string>& notes);

/// Each host once, with its number of slots.
std::vector<HostEntry> hosts_of(const Slots& slots);

/// Fills the hosts in turn, and knows nothing of their inside.
Slots plain_slots(const std::vector<HostEntry>& hosts, int ranks);

/// Gives each slot the switches above its host.
void add_switches(const Network& network, Slots& slots);

}  // namespace rankfit::order
