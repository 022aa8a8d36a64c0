#include "core/node/nic_pick.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/node/costs.hpp"
#include "core/node/nic_loads.hpp"
#include "core/options/spelling.hpp"
#include "topology/nic_capacity.hpp"
#include "topology/nic_nearness.hpp"

namespace rankfit {
namespace {

NicOffer usual_offer(const Nic& nic) {
  const auto is_up = [](const NicPort& port) { return port.state != PortState::down; };
  const auto port = std::ranges::find_if(nic.ports, is_up);
  return {&nic, nic.name, port == nic.ports.end() ? 1 : port->number};
}

/// The NIC as `name` asks for it, if that is one of its names.
std::optional<NicOffer> offer_named(const Nic& nic, std::string_view name) {
  NicOffer offer = usual_offer(nic);
  if (!nic.answers_to(name)) {
    const std::size_t colon = name.rfind(':');
    const auto port = colon == name.npos ? std::nullopt : parse_integer(name.substr(colon + 1));
    name = name.substr(0, colon);
    if (!port || !nic.answers_to(name)) return std::nullopt;
    if (!nic.ports.empty() && std::ranges::count(nic.ports, *port, &NicPort::number) == 0)
      return std::nullopt;
    offer.port = *port;
  }
  if (std::ranges::count(nic.aliases, name) > 0) offer.name = name;
  return offer;
}

struct Route {
  NicNearness nearness;
  Path path;
};

Route route_to(const Topology& topology, const CpuSet& cpus, const GpuLocations& gpus,
               const Nic& nic) {
  std::optional<Route> best;
  for (const PciLocation* gpu : gpus) {
    const Path path = path_between(*gpu, nic.gpu_side());
    const NicNearness nearness = nic_nearness(topology, *gpu, nic.gpu_side(), path.type);
    if (!best || std::pair(nearness, -path.mbps) < std::pair(best->nearness, -best->path.mbps))
      best = {nearness, path};
  }
  if (best) return *best;
  const Distance distance = topology.distance(cpus, nic.location);
  Path path = path_from_memory(std::nullopt, nic.location);
  if (distance != Distance::local) path.type = PathType::sys;
  return {{path.type, false, remoteness(distance)}, path};
}

/// Gives out NICs in rounds: in each, every rank that wants more gets one by a matching.
class NicPicker {
 public:
  NicPicker(const NodeRequest& request, const NodeGpus& gpus, std::span<const Binding> bindings,
            std::vector<NicOffer> offers, std::span<Placement> ranks)
      : request_(request),
        gpus_(gpus),
        bindings_(bindings),
        offers_(std::move(offers)),
        ranks_(ranks),
        loads_(offers_) {}

  void pick() {
    std::vector<int> wanting;
    for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
      if (wanted_by(rank) == all_devices) give_all(rank);
      if (wanted_by(rank) > 0) wanting.push_back(rank);
    }
    while (!wanting.empty()) {
      give_one_more(wanting);
      std::erase_if(wanting,
                    [&](int rank) { return std::ssize(ranks_[rank].nics) == wanted_by(rank); });
    }
  }

 private:
  [[nodiscard]] int wanted_by(int rank) const { return request_.ranks[rank].request.nics; }

  /// The GPUs that the rank's next NIC may be beside. One NIC goes beside one of the nearest, and
  /// several spread over all.
  [[nodiscard]] GpuLocations next_gpus(int rank) const {
    const GpuSet& set = bindings_[rank].gpus;
    const Placement& placed = ranks_[rank];
    if (wanted_by(rank) > 1 && !set.empty())
      return {&gpus_.gpus[set[placed.nics.size() * set.size() / wanted_by(rank)]].location};
    GpuLocations locations;
    for (const PlacedGpu& gpu : placed.gpus) {
      if (wanted_by(rank) == all_devices || gpu.distance == placed.gpus.front().distance)
        locations.push_back(&gpus_.gpus[gpus_.view_of(rank).list[gpu.ordinal]].location);
    }
    return locations;
  }

  void give_one_more(std::span<const int> wanting) {
    std::vector<GpuLocations> gpus(wanting.size());
    std::ranges::transform(wanting, gpus.begin(), [&](int rank) { return next_gpus(rank); });
    const Classes alike = classify(
        static_cast<int>(wanting.size()),
        [&](int at) {
          return gpus[at].empty() ? hash_of(ranks_[wanting[at]].cpus)
                                  : gpus[at].front()->address().bus;
        },
        [&](int a, int b) {
          const Placement& one = ranks_[wanting[a]];
          const Placement& other = ranks_[wanting[b]];
          return gpus[a] == gpus[b] && one.nics == other.nics &&
                 (!gpus[a].empty() || one.cpus == other.cpus);
        });
    CostTable costs(alike.count(), static_cast<int>(offers_.size()));
    for (int group = 0; const int at : alike.first)
      allow_nearest(wanting[at], gpus[at], costs.row(group++));
    const std::vector<int> chosen = loads_.add(costs, alike);
    for (std::size_t at = 0; at < wanting.size(); ++at) {
      Placement& rank = ranks_[wanting[at]];
      rank.nics.push_back(placed_nic(request_.topology, rank.cpus, gpus[at], offers_[chosen[at]]));
    }
  }

  /// Allows the nearest NICs that the rank does not hold yet, at the cost of the bandwidth lost.
  /// Another function of a card that it holds adds the least.
  void allow_nearest(int rank, const GpuLocations& gpus, std::span<int> costs) const {
    std::vector<std::optional<Route>> routes(offers_.size());
    std::optional<NicNearness> nearest;
    std::vector<PciAddress> held_cards;
    int widest = 0;
    for (std::size_t index = 0; index < offers_.size(); ++index) {
      const Nic& nic = *offers_[index].nic;
      const auto is_this = [&](const PlacedNic& held) {
        return held.pci == nic.location.address() && held.names.front() == nic.name;
      };
      if (std::ranges::any_of(ranks_[rank].nics, is_this)) {
        held_cards.push_back(card_of(nic));
        continue;
      }
      const Route& route =
          routes[index].emplace(route_to(request_.topology, ranks_[rank].cpus, gpus, nic));
      nearest = std::min(route.nearness, nearest.value_or(route.nearness));
      widest = std::max(widest, route.path.mbps);
    }
    for (std::size_t index = 0; index < routes.size(); ++index) {
      if (!routes[index] || routes[index]->nearness != nearest) continue;
      const bool is_held = std::ranges::count(held_cards, card_of(*offers_[index].nic)) > 0;
      costs[index] = is_held ? NicLoads::highest_cost
                             : std::min(widest - routes[index]->path.mbps, NicLoads::highest_cost);
    }
  }

  void give_all(int local) {
    Placement& rank = ranks_[local];
    const GpuLocations gpus = next_gpus(local);
    for (const NicOffer& offer : offers_)
      rank.nics.push_back(placed_nic(request_.topology, rank.cpus, gpus, offer));
  }

  const NodeRequest& request_;
  const NodeGpus& gpus_;
  std::span<const Binding> bindings_;
  std::vector<NicOffer> offers_;
  std::span<Placement> ranks_;
  NicLoads loads_;
};

}  // namespace

const PlacedGpu* nearest_gpu(const Placement& rank) {
  if (rank.gpus.empty()) return nullptr;
  return &*std::ranges::min_element(rank.gpus, {}, &PlacedGpu::distance);
}

GpuLocations nearest_gpu_locations(const Topology& topology, const Placement& rank) {
  GpuLocations locations;
  for (const PlacedGpu& gpu : rank.gpus) {
    const PciLocation* const location = topology.locate(gpu.id);
    if (location != nullptr && gpu.distance == nearest_gpu(rank)->distance)
      locations.push_back(location);
  }
  return locations;
}

std::optional<NicOffer> find_nic(const Topology& topology, std::string_view name) {
  for (const Nic& nic : topology.nics()) {
    if (std::optional<NicOffer> offer = offer_named(nic, name)) return offer;
  }
  return std::nullopt;
}

std::vector<NicOffer> offered_nics(const Topology& topology, const PlanOptions& options) {
  std::vector<NicOffer> offers;
  if (options.nics.empty()) {
    for (const Nic* nic : default_nics(topology)) offers.push_back(usual_offer(*nic));
    return offers;
  }
  std::string known;
  for (const Nic& nic : topology.nics()) {
    add_item(known, ", ", nic.name);
    const auto name = std::ranges::find_if(
        options.nics, [&](const std::string& text) { return offer_named(nic, text).has_value(); });
    if (name != options.nics.end()) offers.push_back(*offer_named(nic, *name));
  }
  for (const std::string& name : options.nics) {
    if (find_nic(topology, name)) continue;
    refuse("{}: the machine has no NIC {}; it has {}", spell(options.style, "nics"),
           in_quotes(name), known.empty() ? "none" : known);
  }
  return offers;
}

PlacedNic placed_nic(const Topology& topology, const CpuSet& cpus, const GpuLocations& gpus,
                     const NicOffer& offer) {
  const Nic& nic = *offer.nic;
  const Path path = route_to(topology, cpus, gpus, nic).path;
  std::vector<std::string> names{nic.name};
  names.insert(names.end(), nic.aliases.begin(), nic.aliases.end());
  return {offer.name, nic.location.address(), path.type, path.mbps, nic.fabric,
          offer.port, std::move(names)};
}

NicNearness nearness_of(const Topology& topology, const CpuSet& cpus, const GpuLocations& gpus,
                        const Nic& nic) {
  return route_to(topology, cpus, gpus, nic).nearness;
}

void pick_nics(const NodeRequest& request, const NodeGpus& gpus, std::span<const Binding> bindings,
               std::span<Placement> ranks) {
  std::vector<NicOffer> offers = offered_nics(request.topology, request.options);
  for (const RankFacts& rank : request.ranks.entries()) {
    if (rank.request.nics <= std::max<std::ptrdiff_t>(1, std::ssize(offers))) continue;
    refuse("{} is {}, but there {} only {} to choose from; {} can name others",
           spell(request.options.style, "nics-per-rank"), rank.request.nics,
           offers.size() == 1 ? "is" : "are", counted(offers.size(), "NIC"),
           spell(request.options.style, "nics"));
  }
  if (!offers.empty()) NicPicker(request, gpus, bindings, std::move(offers), ranks).pick();
}

}  // namespace rankfit
