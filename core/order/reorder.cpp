#include <algorithm>
#include <map>
#include <rankfit/collectives.hpp>
#include <rankfit/order.hpp>
#include <rankfit/place.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/order/grid.hpp"
#include "core/order/locate.hpp"
#include "core/order/mapper.hpp"
#include "core/order/renumbered.hpp"
#include "topology/read_once.hpp"

namespace rankfit {
namespace order {

template <class Archive>
void serialize(Archive& archive, Slot& slot) {
  archive(slot.inside, slot.gpu);
}

namespace {

/// What one rank tells the first rank of its node.
struct RankTraffic {
  int rank = 0;
  std::string cpus;
  std::string gpu;
  std::vector<int> peers;
  std::vector<std::int64_t> bytes;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rank, cpus, gpu, peers, bytes);
  }
};

/// What that rank tells the job's first. The other ranks' reports are empty.
struct NodeReport {
  std::string switches;
  std::vector<RankTraffic> ranks;
  Slots slots;
  std::string nvlink_domain;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(switches, ranks, slots.list, slots.link_tables, nvlink_domain);
  }
};

/// What all ranks must agree on, as numbers.
std::vector<std::int64_t> terms_of(const Grid* grid, const OrderOptions& options) {
  std::vector<std::int64_t> terms{options.high_effort, options.minimize_total, options.use_gpus,
                                  grid != nullptr};
  for (std::size_t axis = 0; grid != nullptr && axis < grid->dims.size(); ++axis) {
    terms.insert(terms.end(), {grid->dims[axis], !grid->periods.empty() && grid->periods[axis] != 0,
                               grid->face_bytes.empty() ? 1 : grid->face_bytes[axis]});
  }
  return terms;
}

void check_arguments(Communicator& job, const std::vector<Neighbour>& neighbours, const Grid* grid,
                     const OrderOptions& options) {
  if (grid != nullptr && ranks_of(*grid) > job.size())
    refuse("the grid has {} ranks, and the communicator only {}", ranks_of(*grid), job.size());
  for (const Neighbour& neighbour : neighbours) {
    if (neighbour.rank < 0 || neighbour.rank >= job.size())
      refuse("the neighbour {} is not a rank from 0 to {}", neighbour.rank, job.size() - 1);
    if (neighbour.bytes < 0) refuse("the bytes for the neighbour {} are negative", neighbour.rank);
  }
  const std::vector<std::int64_t> terms = terms_of(grid, options);
  if (broadcast(job, job.rank() == 0 ? std::optional(terms) : std::nullopt) != terms)
    fail(ErrorKind::preflight, "its grid or its options differ from those of rank 0");
}

RankTraffic report_rank(Communicator& job, const TopologySource& machine,
                        const DeviceSource& devices, const std::vector<Neighbour>& neighbours,
                        const OrderOptions& options) {
  RankTraffic own{job.rank()};
  if (options.use_gpus) {
    const Placement placement = place(job, machine, devices);
    if (!placement.gpus.empty()) own.gpu = to_string(placement.gpus.front().id);
    if (options.gpu) own.gpu = to_string(*options.gpu);
  }
  own.cpus = to_string(machine.process().cpus);
  for (const Neighbour& neighbour : neighbours) {
    own.peers.push_back(neighbour.rank);
    own.bytes.push_back(neighbour.bytes);
  }
  return own;
}

NodeReport report_node(std::vector<RankTraffic> ranks, const Topology& topology,
                       const std::string& address) {
  std::vector<Holding> holdings;
  for (RankTraffic& rank : ranks) {
    holdings.push_back({CpuSet::parse(std::exchange(rank.cpus, {}))});
    if (!rank.gpu.empty()) holdings.back().gpu = GpuId::parse(std::exchange(rank.gpu, {}));
  }
  const std::size_t dot = address.rfind('.');
  return {address.substr(0, dot == address.npos ? 0 : dot), std::move(ranks),
          locate_in_node(topology, holdings), topology.facts().nvlink_domain};
}

/// Makes the NVLink domains the innermost level above the hosts. A domain hangs below the switches
/// that all of its nodes share, and a node without one is a domain of its own.
void add_domain_level(std::vector<NodeReport>& nodes) {
  struct Domain {
    std::vector<std::string_view> switches;
    int first_rank = 0;
  };
  const auto domain_of = [](const NodeReport& node) {
    return std::pair(node.nvlink_domain, node.nvlink_domain.empty() ? node.ranks.front().rank : 0);
  };
  std::map<std::pair<std::string, int>, Domain> domains;
  std::size_t depth = 0;
  for (const NodeReport& node : nodes) {
    const std::vector<std::string_view> own = split(node.switches, '.');
    std::vector<std::string_view>& shared =
        domains.try_emplace(domain_of(node), Domain{own, node.ranks.front().rank})
            .first->second.switches;
    shared.erase(std::ranges::mismatch(shared, own).in1, shared.end());
    if (!node.switches.empty()) depth = std::max(depth, own.size());
  }
  // Such domains tell no two pairs of nodes apart, and must not hide the switches.
  if (domains.size() == 1 || domains.size() == nodes.size()) return;
  std::vector<std::string> addresses;
  addresses.reserve(nodes.size());
  for (const NodeReport& node : nodes) {
    const Domain& domain = domains.at(domain_of(node));
    std::string& address = addresses.emplace_back();
    for (std::size_t level = 0; level <= depth; ++level) {
      const bool is_shared = level < std::min(depth, domain.switches.size());
      address += level == 0 ? "" : ".";
      address += is_shared ? domain.switches[level] : fmt::format("domain {}", domain.first_rank);
    }
  }
  for (std::size_t index = 0; NodeReport & node : nodes)
    node.switches = std::move(addresses[index++]);
}

OrderLoad as_public(const Load& load) {
  return {static_cast<double>(load.cost), load.inter_node_bytes, load.worst_node_bytes};
}

std::vector<NewRank> decide_ranks(std::vector<NodeReport> nodes, const Grid* grid,
                                  const OrderOptions& options) {
  const int size = static_cast<int>(nodes.size());
  std::erase_if(nodes, [](const NodeReport& node) { return node.ranks.empty(); });
  add_domain_level(nodes);
  Slots by_node;
  std::vector<int> numbers;
  std::vector<Flow> flows;
  for (const NodeReport& node : nodes) {
    // A node goes by its first rank, since containers may share a host name or have their own.
    add_node(by_node, node.slots, node.switches, std::to_string(node.ranks.front().rank));
    for (const RankTraffic& rank : node.ranks) {
      numbers.push_back(rank.rank);
      for (std::size_t index = 0; index < rank.peers.size(); ++index)
        flows.push_back({rank.rank, rank.peers[index], rank.bytes[index]});
    }
  }
  const Traffic traffic = grid != nullptr ? traffic_of(*grid) : Traffic(size, flows);
  Slots slots = in_rank_order(std::move(by_node), numbers);
  slots.list.resize(traffic.ranks());
  const Order order =
      map_ranks(traffic, SlotTree(slots), {options.high_effort, options.minimize_total});
  std::vector<NewRank> answers;
  answers.reserve(size);
  for (int rank = 0; rank < size; ++rank)
    answers.push_back({rank, rank, as_public(order.before), as_public(order.after)});
  for (int rank = 0; const int slot : order.slot_of) {
    answers[rank].successor = slot;
    answers[slot].rank = rank++;
  }
  return answers;
}

// The job's first rank decides, and what any other receives does not grow with the job.
NewRank choose_rank(Communicator& job, const TopologySource& source, const DeviceSource& devices,
                    const std::vector<Neighbour>& neighbours, const Grid* grid,
                    const OrderOptions& options) {
  const MachineReadOnce machine(source, options.use_gpus);
  agree(job, [&] { check_arguments(job, neighbours, grid, options); });
  RankTraffic own =
      agree(job, [&] { return report_rank(job, machine, devices, neighbours, options); });
  const std::unique_ptr<Communicator> node = job.split_by_node();
  auto nodes = gather(job, agree(job, [&] {
                        auto ranks = gather(*node, std::move(own));
                        return ranks ? report_node(std::move(*ranks), machine.topology(),
                                                   options.network_address)
                                     : NodeReport();
                      }));
  return scatter(job, agree(job, [&] {
                   return nodes ? std::optional(decide_ranks(std::move(*nodes), grid, options))
                                : std::nullopt;
                 }));
}

}  // namespace
}  // namespace order

NewRank new_rank(Communicator& job, const TopologySource& machine, const DeviceSource& devices,
                 const std::vector<Neighbour>& neighbours, const OrderOptions& options) {
  return order::choose_rank(job, machine, devices, neighbours, nullptr, options);
}

NewRank new_cart_rank(Communicator& job, const TopologySource& machine, const DeviceSource& devices,
                      const std::vector<int>& dims, const std::vector<int>& periods,
                      const OrderOptions& options) {
  const order::Grid grid{dims, periods, options.face_bytes};
  return order::choose_rank(job, machine, devices, {}, &grid, options);
}

std::unique_ptr<Communicator> reorder(Communicator& job, const TopologySource& machine,
                                      const DeviceSource& devices,
                                      const std::vector<Neighbour>& neighbours,
                                      const OrderOptions& options) {
  return order::renumber(job, new_rank(job, machine, devices, neighbours, options).rank);
}

std::unique_ptr<Communicator> cart_create(Communicator& job, const TopologySource& machine,
                                          const DeviceSource& devices, const std::vector<int>& dims,
                                          const std::vector<int>& periods,
                                          const OrderOptions& options) {
  return order::renumber(job, new_cart_rank(job, machine, devices, dims, periods, options).rank);
}

}  // namespace rankfit
