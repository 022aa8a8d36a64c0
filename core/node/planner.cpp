#include "core/node/planner.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/node/carve.hpp"
#include "core/node/gpu_pick.hpp"
#include "core/node/homes.hpp"
#include "core/node/spill.hpp"

namespace rankfit {
namespace {

struct Tenant {
  int claim = 0;
  int region = 0;
  CpuSet cpus;
};

std::vector<Tenant> tenants_of(std::vector<Share> homes, std::span<const Region> regions,
                               int ranks) {
  std::ranges::sort(homes, {}, [&](const Share& home) {
    return std::tuple(home.device, regions[home.group].units.front().core, home.group);
  });
  std::vector<Tenant> tenants;
  tenants.reserve(ranks);
  for (const Share& home : homes)
    tenants.insert(tenants.end(), home.ranks, {home.device, home.group});
  return tenants;
}

/// Equal shares for the region's tenants; or `exact` units each, for as many as that fits, and
/// equal parts of the rest for the others to spill from.
void share_out(const Region& region, std::span<Tenant* const> tenants,
               std::span<const CpuSet* const> near, std::optional<int> exact) {
  const int size = static_cast<int>(region.units.size());
  const int count = static_cast<int>(tenants.size());
  const int share = exact.value_or(size / count);
  const int whole = std::min(count, size / share);
  std::span<const Unit> rest = region.units;
  const std::size_t reserved = whole < count ? size % share : 0;
  std::vector<CpuSet> shares = carve(rest.first(size - reserved), share, near.first(whole));
  if (const int part = whole < count ? size % share / (count - whole) : 0; part > 0) {
    std::ranges::move(carve(rest.last(reserved), part, near.subspan(whole)),
                      std::back_inserter(shares));
  }
  for (std::size_t index = 0; index < shares.size(); ++index)
    tenants[index]->cpus = std::move(shares[index]);
}

/// Gives the region's tenants threads; or whole cores, if this region has enough of them.
void share_threads(const Topology& topology, const Region& region,
                   std::span<Tenant* const> tenants) {
  std::vector<CpuSet> shares =
      split_evenly(topology, region.cpus, static_cast<int>(tenants.size()));
  for (std::size_t index = 0; index < shares.size(); ++index)
    tenants[index]->cpus = std::move(shares[index]);
}

void carve_regions(const Topology& topology, const NodeGpus& node, const SeatRequest& request,
                   std::span<const Region> regions, Grain grain, std::optional<int> exact,
                   std::vector<Tenant>& tenants) {
  const auto near_cpus = [&](const Tenant* tenant) {
    const std::vector<int>& gpus = request.claims[tenant->claim].gpus;
    return gpus.empty() ? nullptr : &node.gpus[gpus.front()].location.near_cpus;
  };
  // Whole shares go to the first tenants of a region, so those are the local ones. Threads are
  // handed out in order, so tenants follow their GPUs' caches.
  const auto turn = [&](const Tenant* tenant) {
    const CpuSet* near = near_cpus(tenant);
    const bool is_local = near != nullptr && near->intersects(regions[tenant->region].cpus);
    return std::tuple(tenant->region, exact && !is_local,
                      grain == Grain::threads && is_local ? near->first() : 0, tenant);
  };
  std::vector<Tenant*> all;
  all.reserve(tenants.size());
  for (Tenant& tenant : tenants) all.push_back(&tenant);
  std::ranges::sort(all, {}, turn);

  std::vector<const CpuSet*> near;
  for (int region = 0; region < std::ssize(regions); ++region) {
    const std::span<Tenant* const> here =
        std::ranges::equal_range(all, region, {}, &Tenant::region);
    if (here.empty()) continue;
    if (grain == Grain::threads) {
      share_threads(topology, regions[region], here);
    } else {
      near.resize(here.size());
      std::ranges::transform(here, near.begin(), near_cpus);
      share_out(regions[region], here, near, exact);
    }
  }
}

bool top_up(const Topology& topology, const SeatRequest& request, std::span<const Region> regions,
            std::vector<Tenant>& tenants) {
  CpuSet taken;
  std::vector<Shortfall> short_ranks;
  for (Tenant& tenant : tenants) {
    taken |= tenant.cpus;
    const std::vector<int> cores = topology.cores_of(tenant.cpus);
    const int missing = request.cores[tenant.claim] - static_cast<int>(cores.size());
    const int home = cores.empty() ? regions[tenant.region].units.back().core : cores.front();
    if (missing > 0)
      short_ranks.push_back({&tenant.cpus, missing, home, &request.claims[tenant.claim].cpuset});
  }
  return short_ranks.empty() || spill(topology, request.pool - taken, short_ranks);
}

std::optional<std::vector<Seat>> try_grain(const Topology& topology, const NodeGpus& node,
                                           const SeatRequest& request, Grain grain) {
  const auto domains = std::ranges::count_if(topology.domains(), [&](const NumaDomain& domain) {
    return domain.cpus.intersects(request.pool);
  });
  const bool span_all = node.gpus.empty() && request.ranks < domains && request.cores.empty();
  const std::vector<Region> regions =
      find_regions(topology, node, request.pool, request.claims, span_all, grain);
  std::optional<int> exact;
  if (!request.cores.empty()) exact = std::ranges::min(request.cores);

  auto homes = choose_homes(topology, node, regions, request.claims, request.ranks, exact);
  if (!homes) return std::nullopt;
  std::vector<Tenant> tenants = tenants_of(std::move(*homes), regions, request.ranks);
  carve_regions(topology, node, request, regions, grain, exact, tenants);
  if (exact && !top_up(topology, request, regions, tenants)) return std::nullopt;

  std::vector<Seat> seats;
  seats.reserve(tenants.size());
  for (Tenant& tenant : tenants)
    seats.push_back({std::move(tenant.cpus), request.claims[tenant.claim].gpus});
  return seats;
}

[[noreturn]] void refuse_too_many(const Topology& topology, const CpuSet& pool, int ranks,
                                  const PlanOptions& options) {
  const std::size_t cores = topology.cores_of(pool).size();
  const int fit = capacity(topology, pool, options);
  if (!options.cores_per_rank) {
    refuse("{} do not fit a node's {}; use {} at most, or --oversubscribe", counted(ranks, "rank"),
           counted(pool.size(), "usable thread"), fit);
  }
  if (fit == 0)
    refuse("--cores-per-rank is {}, but a node has {}", *options.cores_per_rank,
           counted(cores, "usable core"));
  const std::size_t each = cores / ranks;
  refuse("{} of {} do not fit a node's {}; use {} at most,{} or --oversubscribe",
         counted(ranks, "rank"), counted(*options.cores_per_rank, "core"),
         counted(cores, "usable core"), counted(fit, "rank"),
         each > 0 ? fmt::format(" --cores-per-rank {},", each) : "");
}

/// Repeats the seats of a full node evenly, and picks the GPUs anew for the ranks that there are.
std::vector<Seat> oversubscribed(const Topology& topology, const NodeGpus& node,
                                 const std::vector<Seat>& full, int ranks, int gpus_per_rank) {
  std::vector<Seat> seats(ranks);
  for (std::size_t rank = 0; rank < seats.size(); ++rank)
    seats[rank].cpus = full[rank * full.size() / ranks].cpus;
  const NodeGpus seen_by_all{node.gpus, {claims_for(topology, node, 1, all_devices).front().gpus}};
  pick_gpus(topology, seen_by_all, gpus_per_rank, seats);
  std::ranges::stable_sort(seats, {}, &Seat::gpus);
  return seats;
}

}  // namespace

std::optional<std::vector<Seat>> try_seats(const Topology& topology, const NodeGpus& node,
                                           const SeatRequest& request) {
  auto seats = try_grain(topology, node, request, Grain::cores);
  return seats || !request.cores.empty() ? std::move(seats)
                                         : try_grain(topology, node, request, Grain::threads);
}

int capacity(const Topology& topology, const CpuSet& pool, const PlanOptions& options) {
  if (!options.cores_per_rank) return pool.size();
  return static_cast<int>(topology.cores_of(pool).size()) / *options.cores_per_rank;
}

std::vector<Seat> plan_seats(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                             int ranks, const PlanOptions& options) {
  const int fit = capacity(topology, pool, options);
  if (fit == 0 || (ranks > fit && !options.oversubscribe))
    refuse_too_many(topology, pool, ranks, options);
  SeatRequest request{.pool = pool, .ranks = std::min(ranks, fit)};
  request.claims = claims_for(topology, node, request.ranks, options.gpus_per_rank);
  if (options.cores_per_rank) request.cores.assign(request.claims.size(), *options.cores_per_rank);
  std::vector<Seat> seats = try_seats(topology, node, request).value();
  if (ranks > fit) return oversubscribed(topology, node, seats, ranks, options.gpus_per_rank);
  return seats;
}

}  // namespace rankfit
