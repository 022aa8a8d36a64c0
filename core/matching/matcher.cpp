// A minimum-cost flow from groups of ranks to classes of alike devices. Loads stay even because
// devices are filled like a basin, level by level; docs/architecture.md has the argument.

#include "core/matching/matcher.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/matching/flow_network.hpp"

namespace rankfit {
namespace {

using Demand = FlowNetwork::Demand;

/// The vertices are the source, a hub, the classes of devices, then the groups. A group that may
/// take any device reaches its dearest ones through the hub, which saves most of the arcs.
class Basin {
 public:
  Basin(const CostTable& costs, std::span<const int> supply, std::span<const int> loads)
      : devices_(alike_devices(costs, loads)),
        levels_(devices_.count(), 0),
        network_(group_vertex(costs.groups()), make_arcs(costs, supply)) {
    for (int kind = 0; kind < devices_.count() && !loads.empty(); ++kind) {
      levels_[kind] = loads[devices_.first[kind]];
    }
  }

  void fill(int ranks) {
    int stride = ranks;
    while (ranks > 0) {
      const Surface surface = lowest_surface();
      if (surface.devices == 0) return;
      const int rise = std::min({stride, surface.headroom, ranks / surface.devices});
      if (rise <= 1) {
        ranks -= raise_cheapest(surface, ranks);
        stride = ranks;
      } else if (raise_all(surface, rise)) {
        ranks -= rise * surface.devices;
      } else {
        stride = rise / 2;
      }
    }
  }

  /// Here Share::device is a class of devices. The shares are in the order of their groups.
  [[nodiscard]] std::vector<Share> shares() const {
    const std::vector<FlowNetwork::Arc>& arcs = network_.arcs();
    auto outlet = arcs.end() - devices_.count();  // the hub's arcs come last
    int drained = 0;
    std::vector<Share> shares;
    shares.reserve(2 * levels_.size());
    for (const FlowNetwork::Arc& arc : arcs) {
      if (arc.flow == 0 || arc.from < group_vertex(0)) continue;
      const int group = arc.from - group_vertex(0);
      if (arc.to != hub) shares.push_back({group, arc.to - class_vertex(0), arc.flow});
      for (int left = arc.to == hub ? arc.flow : 0; left > 0;) {
        for (; drained == outlet->flow; ++outlet) drained = 0;
        const int ranks = std::min(left, outlet->flow - drained);
        shares.push_back({group, outlet->to - class_vertex(0), ranks});
        drained += ranks;
        left -= ranks;
      }
    }
    return shares;
  }

  [[nodiscard]] const Classes& devices() const { return devices_; }

 private:
  static constexpr int hub = 1;

  /// The least loaded of the classes that can still take a rank.
  struct Surface {
    std::vector<Demand> demands;  ///< for one more rank on each device
    int devices = 0;
    int headroom = INT_MAX;  ///< up to the next least loaded
  };

  static int class_vertex(int kind) { return 2 + kind; }
  [[nodiscard]] int group_vertex(int group) const { return class_vertex(devices_.count()) + group; }

  [[nodiscard]] std::vector<FlowNetwork::Arc> make_arcs(const CostTable& costs,
                                                        std::span<const int> supply) const {
    constexpr int ample = INT_MAX / 2;
    std::vector<FlowNetwork::Arc> arcs;
    constexpr std::size_t usual_size = 4096;
    arcs.reserve(4 * supply.size() + std::min(supply.size() * devices_.first.size(), usual_size));
    for (int group = 0; group < costs.groups(); ++group) {
      if (supply[group] > 0)
        arcs.push_back({FlowNetwork::source, group_vertex(group), supply[group]});
    }
    const std::span<const int> first_devices = devices_.first;
    for (int group = 0; group < costs.groups(); ++group) {
      if (supply[group] == 0) continue;
      const std::span<const int> row = costs.row(group);
      const int vertex = group_vertex(group);
      int dearest = 0;
      for (const int cost : row) dearest = std::max(dearest, cost);
      for (int kind = 0; kind < std::ssize(first_devices); ++kind) {
        const int cost = row[first_devices[kind]];
        if (cost < dearest) arcs.emplace_back() = {vertex, class_vertex(kind), ample, cost};
      }
      if (dearest != CostTable::forbidden) arcs.push_back({vertex, hub, ample, dearest});
    }
    for (int kind = 0; kind < devices_.count(); ++kind)
      arcs.push_back({hub, class_vertex(kind), ample});
    return arcs;
  }

  Surface lowest_surface() {
    const auto is_open = [&](int kind) {
      return network_.distance(class_vertex(kind)) != unreachable;
    };
    int lowest = INT_MAX;
    for (int kind = 0; kind < devices_.count(); ++kind) {
      if (is_open(kind)) lowest = std::min(lowest, levels_[kind]);
    }
    Surface surface;
    surface.demands.reserve(levels_.size());
    for (int kind = 0; kind < devices_.count(); ++kind) {
      if (!is_open(kind)) continue;
      if (levels_[kind] > lowest) {
        surface.headroom = std::min(surface.headroom, levels_[kind] - lowest);
      } else {
        surface.demands.push_back({class_vertex(kind), devices_.size[kind]});
        surface.devices += devices_.size[kind];
      }
    }
    return surface;
  }

  /// Adds `rise` ranks to every device of the surface, or changes nothing. As all must be filled,
  /// they may be filled in any order.
  bool raise_all(const Surface& surface, int rise) {
    const FlowNetwork::Checkpoint before = network_.checkpoint();
    std::vector<Demand> demands = surface.demands;
    for (Demand& demand : demands) demand.wanted *= rise;
    for (int missing = rise * surface.devices; missing > 0;) {
      const int delivered = network_.push(demands, missing);
      if (delivered == 0) {
        network_.restore(before);
        return false;
      }
      missing -= delivered;
    }
    for (const Demand& demand : demands) levels_[demand.vertex - class_vertex(0)] += rise;
    return true;
  }

  /// Adds one rank to as many devices of the surface as can be, the cheapest first.
  int raise_cheapest(const Surface& surface, int limit) {
    std::vector<Demand> open = surface.demands;
    const auto distance = [&](const Demand& demand) { return network_.distance(demand.vertex); };
    int delivered = 0;
    while (delivered < limit && !open.empty()) {
      const std::int64_t least = distance(std::ranges::min(open, {}, distance));
      if (least == unreachable) break;
      const auto dearer = std::ranges::partition(
          open, [&](const Demand& demand) { return distance(demand) == least; });
      delivered += network_.push({open.begin(), dearer.begin()}, limit - delivered);
      std::erase_if(open, [](const Demand& demand) { return demand.received == demand.wanted; });
    }
    for (const Demand& demand : surface.demands) ++levels_[demand.vertex - class_vertex(0)];
    return delivered;
  }

  Classes devices_;
  std::vector<int> levels_;  // of each class
  FlowNetwork network_;
};

/// Hands out the devices of each class in turn.
class Dealer {
 public:
  explicit Dealer(const Classes& devices) : next_(devices.of.size()), turn_(devices.first) {
    for (int device = static_cast<int>(next_.size()) - 1; device >= 0; --device) {
      next_[device] = std::exchange(turn_[devices.of[device]], device);
    }
  }

  int deal(int kind) { return std::exchange(turn_[kind], next_[turn_[kind]]); }

  void deal(int kind, std::span<int> hands) {
    int turn = turn_[kind];
    if (next_[turn] == turn) {
      std::ranges::fill(hands, turn);
    } else {
      for (int& hand : hands) hand = std::exchange(turn, next_[turn]);
    }
    turn_[kind] = turn;
  }

 private:
  std::vector<int> next_;  // each class is a ring
  std::vector<int> turn_;
};

}  // namespace

Classes alike_devices(const CostTable& costs, std::span<const int> loads) {
  // One pass in the table's own order; columns are compared only when these agree.
  std::vector<unsigned> digest(costs.devices(), 0);
  std::ranges::copy(loads, digest.begin());
  for (int group = 0; group < costs.groups(); ++group) {
    const std::span<const int> row = costs.row(group);
    for (std::size_t device = 0; device < row.size(); ++device) {
      const unsigned mixed = digest[device] + static_cast<unsigned>(row[device]);
      digest[device] = (mixed << 5) + mixed + (mixed >> 13);
    }
  }
  const auto alike = [&](int one, int other) {
    if (digest[one] != digest[other] || (!loads.empty() && loads[one] != loads[other]))
      return false;
    for (int group = 0; group < costs.groups(); ++group) {
      if (costs.row(group)[one] != costs.row(group)[other]) return false;
    }
    return true;
  };
  return classify(costs.devices(), [&](int device) { return digest[device]; }, alike);
}

std::vector<Share> match(const CostTable& costs, std::span<const int> supply, int count,
                         std::span<const int> loads) {
  Basin basin(costs, supply, loads);
  basin.fill(count);
  Dealer dealer(basin.devices());
  std::vector<Share> shares;
  for (const Share& share : basin.shares()) {
    const int devices = basin.devices().size[share.device];
    const int each = share.ranks / devices;
    for (int turn = 0; turn < devices && each > 0; ++turn) {
      shares.push_back({share.group, dealer.deal(share.device), each});
    }
    for (int turn = 0; turn < share.ranks % devices; ++turn) {
      shares.push_back({share.group, dealer.deal(share.device), 1});
    }
  }
  return shares;
}

MatchScore score(const CostTable& costs, std::span<const Share> shares, int count) {
  MatchScore total{.unplaced = count};
  std::vector<std::int64_t> loads(costs.devices(), 0);
  for (const Share& share : shares) {
    total.unplaced -= share.ranks;
    total.cost += std::int64_t{share.ranks} * costs.row(share.group)[share.device];
    loads[share.device] += share.ranks;
  }
  total.crowding = std::inner_product(loads.begin(), loads.end(), loads.begin(), std::int64_t{0});
  return total;
}

std::vector<int> assign(const CostTable& costs, const Classes& ranks, std::span<const int> loads) {
  Basin basin(costs, ranks.size, loads);
  basin.fill(static_cast<int>(ranks.of.size()));
  return deal(basin.shares(), ranks, basin.devices());
}

std::vector<int> deal(std::vector<Share> shares, const Classes& ranks, const Classes& devices) {
  std::vector<Share*> next_share(ranks.count(), nullptr);
  for (Share& share : std::views::reverse(shares)) next_share[share.group] = &share;

  Dealer dealer(devices);
  std::vector<int> device_of(ranks.of.size(), -1);
  for (auto rank = ranks.of.begin(); rank != ranks.of.end();) {
    const int group = *rank;
    Share*& share = next_share[group];
    const auto limit =
        rank + std::min<std::ptrdiff_t>(share != nullptr ? share->ranks : 1, ranks.of.end() - rank);
    const auto run_end =
        std::find_if(rank + 1, limit, [group](int other) { return other != group; });
    const std::span run(device_of.begin() + (rank - ranks.of.begin()), run_end - rank);
    rank = run_end;
    if (share == nullptr) continue;
    dealer.deal(share->device, run);
    share->ranks -= static_cast<int>(run.size());
    if (share->ranks == 0) ++share;
  }
  return device_of;
}

}  // namespace rankfit
