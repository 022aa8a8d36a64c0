#include "core/node/nic_pick.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/matching/matcher.hpp"
#include "core/node/costs.hpp"
#include "topology/nic_nearness.hpp"

namespace rankfit {
namespace {

std::vector<const Nic*> candidate_nics(const Topology& topology,
                                       const std::vector<std::string>& names) {
  if (names.empty()) return default_nics(topology);
  std::vector<const Nic*> nics;
  std::string known;
  for (const Nic& nic : topology.nics()) {
    if (std::ranges::any_of(names, [&](const std::string& name) { return nic.answers_to(name); }))
      nics.push_back(&nic);
    known.append(known.empty() ? "" : ", ").append(nic.name);
  }
  for (const std::string& name : names) {
    if (std::ranges::none_of(nics, [&](const Nic* nic) { return nic->answers_to(name); })) {
      refuse("--nics: the machine has no NIC {}; it has {}", in_quotes(name),
             known.empty() ? "none" : known);
    }
  }
  return nics;
}

struct Route {
  NicNearness nearness;
  Path path;
};

Route route_from_gpu(const Topology& topology, const Gpu& gpu, const Nic& nic) {
  const Path path = path_between(gpu.location, nic.location);
  return {nic_nearness(topology, gpu.location, nic.location, path.type), path};
}

Route route_from_cpus(const Topology& topology, const CpuSet& cpus, const Nic& nic) {
  const Distance distance = topology.distance(cpus, nic.location);
  Path path = path_from_memory(std::nullopt, nic.location);
  if (distance != Distance::local) path.type = PathType::sys;
  return {{path.type, false, remoteness(distance)}, path};
}

PlacedNic placed(const Nic& nic, const Path& path) {
  const auto port =
      std::ranges::find_if(nic.ports, [](const NicPort& p) { return p.state != PortState::down; });
  std::vector<std::string> names = nic.aliases;
  names.insert(names.begin(), nic.name);
  return {nic.name,        nic.location.address(),
          path.type,       path.mbps,
          nic.fabric,      port == nic.ports.end() ? 1 : port->number,
          std::move(names)};
}

/// Which of a rank's NICs is being picked.
struct Round {
  int index = 0;
  int count = 1;
};

class NicPicker {
 public:
  NicPicker(const Topology& topology, const NodeGpus& node, std::span<const Seat> seats,
            std::vector<const Nic*> nics, std::span<Placement> ranks)
      : topology_(topology),
        node_(node),
        seats_(seats),
        nics_(std::move(nics)),
        ranks_(ranks),
        loads_(nics_.size(), 0) {}

  void give_one_more(Round round) {
    const Classes alike = alike_ranks(round);
    CostTable costs(alike.count(), static_cast<int>(nics_.size()));
    std::vector<Route> routes;
    routes.reserve(alike.count() * nics_.size());
    for (int group = 0; group < alike.count(); ++group) {
      const int rank = alike.first[group];
      for (const Nic* nic : nics_) routes.push_back(route(rank, anchor_gpu(rank, round), *nic));
      allow_nearest(rank, std::span(routes).last(nics_.size()), costs.row(group));
    }
    const std::vector<int> chosen = assign(costs, alike, loads_);
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
      const int nic = chosen[rank];
      ranks_[rank].nics.push_back(
          placed(*nics_[nic], routes[alike.of[rank] * nics_.size() + nic].path));
      ++loads_[nic];
    }
  }

  void give_all() {
    for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
      for (const Nic* nic : nics_) {
        Path best = route(rank, anchor_gpu(rank, {}), *nic).path;
        for (const int gpu : seats_[rank].gpus) {
          if (const Path path = route(rank, gpu, *nic).path; path.beats(best)) best = path;
        }
        ranks_[rank].nics.push_back(placed(*nic, best));
      }
    }
  }

 private:
  /// A rank with several GPUs has one NIC beside the nearest of them, or several spread over them.
  [[nodiscard]] int anchor_gpu(int rank, Round round) const {
    const std::vector<int>& gpus = seats_[rank].gpus;
    if (gpus.empty()) return -1;
    if (round.count > 1) return gpus[round.index * gpus.size() / round.count];
    return gpus[nearest_gpu(ranks_[rank]) - ranks_[rank].gpus.data()];
  }

  [[nodiscard]] Route route(int rank, int gpu, const Nic& nic) const {
    return gpu < 0 ? route_from_cpus(topology_, ranks_[rank].cpus, nic)
                   : route_from_gpu(topology_, node_.gpus[gpu], nic);
  }

  [[nodiscard]] Classes alike_ranks(Round round) const {
    return classify(
        static_cast<int>(ranks_.size()),
        [&](int rank) {
          const int gpu = anchor_gpu(rank, round);
          return gpu < 0 ? hash_of(ranks_[rank].cpus) : gpu;
        },
        [&](int a, int b) {
          const int gpu = anchor_gpu(a, round);
          return gpu == anchor_gpu(b, round) && ranks_[a].nics == ranks_[b].nics &&
                 (gpu >= 0 || ranks_[a].cpus == ranks_[b].cpus);
        });
  }

  /// Allows the nearest NICs that the rank does not hold yet, at the cost of the bandwidth lost.
  void allow_nearest(int rank, std::span<const Route> routes, std::span<int> costs) const {
    const auto is_free = [&](std::size_t index) {
      return std::ranges::none_of(ranks_[rank].nics, [&](const PlacedNic& held) {
        return held.pci == nics_[index]->location.address() && held.name == nics_[index]->name;
      });
    };
    const Route* nearest = nullptr;
    int widest = 0;
    for (std::size_t nic = 0; nic < routes.size(); ++nic) {
      if (is_free(nic) && (nearest == nullptr || routes[nic].nearness < nearest->nearness))
        nearest = &routes[nic];
      widest = std::max(widest, routes[nic].path.mbps);
    }
    for (std::size_t nic = 0; nic < routes.size(); ++nic) {
      if (is_free(nic) && routes[nic].nearness == nearest->nearness)
        costs[nic] = widest - routes[nic].path.mbps;
    }
  }

  const Topology& topology_;
  const NodeGpus& node_;
  std::span<const Seat> seats_;
  std::vector<const Nic*> nics_;
  std::span<Placement> ranks_;
  std::vector<int> loads_;
};

}  // namespace

const PlacedGpu* nearest_gpu(const Placement& rank) {
  if (rank.gpus.empty()) return nullptr;
  return &*std::ranges::min_element(rank.gpus, {}, &PlacedGpu::distance);
}

void pick_nics(const Topology& topology, const NodeGpus& node, std::span<const Seat> seats,
               const PlanOptions& options, std::span<Placement> ranks) {
  std::vector<const Nic*> nics = candidate_nics(topology, options.nics);
  if (options.nics_per_rank > std::max<std::ptrdiff_t>(1, std::ssize(nics))) {
    refuse("--nics-per-rank is {}, but there {} only {} to choose from; --nics can name others",
           options.nics_per_rank, nics.size() == 1 ? "is" : "are", counted(nics.size(), "NIC"));
  }
  if (nics.empty()) return;
  NicPicker picker(topology, node, seats, std::move(nics), ranks);
  if (options.nics_per_rank == all_devices) picker.give_all();
  for (int round = 0; round < options.nics_per_rank; ++round) {
    picker.give_one_more({round, options.nics_per_rank});
  }
}

}  // namespace rankfit
