#include "core/node/homes.hpp"

#include <algorithm>
#include <numeric>

#include "core/node/costs.hpp"

namespace rankfit {
namespace {

int cost_of_home(const Topology& topology, const NodeGpus& node, const Region& region,
                 const Claim& claim) {
  if (!claim.cpuset.empty() && !claim.cpuset.includes(region.cpus)) return CostTable::forbidden;
  int least = claim.gpus.empty() ? 0 : CostTable::forbidden;
  for (const int gpu : claim.gpus) {
    least = std::min(least, cost_of(topology.distance(region.cpus, node.gpus[gpu].location)));
  }
  return least;
}

/// Whether every rank has a home, and no claim has two more ranks than another.
bool is_complete(const CostTable& costs, std::span<const Share> shares, int ranks) {
  const std::int64_t each = ranks / costs.devices();
  const std::int64_t extra = ranks % costs.devices();
  const MatchScore total = score(costs, shares, ranks);
  return total.unplaced == 0 &&
         total.crowding == costs.devices() * each * each + extra * (2 * each + 1);
}

/// Homes for `ranks` ranks in regions of these sizes, where the claims have `loads` already.
class HomeSearch {
 public:
  HomeSearch(const CostTable& costs, std::vector<int> sizes, int ranks, std::vector<int> loads = {})
      : costs_(costs), sizes_(std::move(sizes)), ranks_(ranks), loads_(std::move(loads)) {}

  /// For as many of the ranks as there are shares of this size.
  [[nodiscard]] std::vector<Share> with_share(int share) const {
    std::vector<Share> shares = attempt(share).shares;
    even_out(shares);
    return shares;
  }

  /// Larger shares only take room away, so the score can only worsen: a bisection finds the last
  /// share that keeps the best. The largest conceivable one is tried first, as it often does.
  [[nodiscard]] std::vector<Share> with_widest_share() const {
    Attempt best = attempt(1);
    int low = 1;
    int high =
        std::min(std::ranges::max(sizes_), std::reduce(sizes_.begin(), sizes_.end()) / ranks_);
    for (int share = high; low < high; share = (low + high + 1) / 2) {
      if (Attempt wider = attempt(share); wider.score == best.score) {
        best = std::move(wider);
        low = share;
      } else {
        high = share - 1;
      }
    }
    even_out(best.shares);
    return std::move(best.shares);
  }

  /// The search for the ranks that `settled` leaves out, in what their shares leave over.
  [[nodiscard]] HomeSearch after(std::span<const Share> settled, int share) const {
    HomeSearch rest(costs_, sizes_, ranks_, std::vector<int>(costs_.devices(), 0));
    for (const auto& [region, claim, ranks] : settled) {
      rest.sizes_[region] -= ranks * share;
      rest.loads_[claim] += ranks;
      rest.ranks_ -= ranks;
    }
    return rest;
  }

  [[nodiscard]] int ranks() const { return ranks_; }

 private:
  struct Attempt {
    std::vector<Share> shares;
    MatchScore score;
  };

  [[nodiscard]] Attempt attempt(int share) const {
    std::vector<int> room = sizes_;
    for (int& ranks : room) ranks /= share;
    std::vector<Share> shares = match(costs_, room, ranks_, loads_);
    MatchScore result = score(costs_, shares, ranks_);
    for (const Share& added : shares)
      result.crowding += loads_.empty() ? 0 : std::int64_t{2} * added.ranks * loads_[added.device];
    return {std::move(shares), result};
  }

  /// Moves ranks to regions that are as near and less crowded. No share gets smaller than the
  /// smallest was.
  void even_out(std::vector<Share>& shares) const {
    std::vector<std::int64_t> tenants(sizes_.size(), 0);
    for (const Share& share : shares) tenants[share.group] += share.ranks;
    for (bool moved = true; moved;) {
      moved = false;
      for (std::size_t index = 0; index < shares.size(); ++index) {
        for (int to = 0; to < costs_.groups(); ++to) {
          const auto [from, claim, ranks] = shares[index];
          if (costs_.row(to)[claim] != costs_.row(from)[claim]) continue;
          int movers = 0;
          while (movers < ranks && sizes_[to] * tenants[from] > sizes_[from] * (tenants[to] + 1)) {
            ++movers;
            --tenants[from];
            ++tenants[to];
          }
          if (movers == 0) continue;
          shares[index].ranks -= movers;
          shares.push_back({to, claim, movers});
          moved = true;
        }
      }
    }
  }

  const CostTable& costs_;
  std::vector<int> sizes_;
  int ranks_;
  std::vector<int> loads_;
};

}  // namespace

std::optional<std::vector<Share>> choose_homes(const Topology& topology, const NodeGpus& node,
                                               std::span<const Region> regions,
                                               std::span<const Claim> claims, int ranks,
                                               std::optional<int> share) {
  CostTable costs(static_cast<int>(regions.size()), static_cast<int>(claims.size()));
  std::vector<int> sizes;
  sizes.reserve(regions.size());
  for (int region = 0; region < costs.groups(); ++region) {
    sizes.push_back(static_cast<int>(regions[region].units.size()));
    for (int claim = 0; claim < costs.devices(); ++claim) {
      costs.row(region)[claim] = cost_of_home(topology, node, regions[region], claims[claim]);
    }
  }
  const HomeSearch search(costs, std::move(sizes), ranks);
  if (share) {
    std::vector<Share> homes = search.with_share(*share);
    if (const HomeSearch spillers = search.after(homes, *share); spillers.ranks() > 0) {
      std::ranges::copy(spillers.with_widest_share(), std::back_inserter(homes));
    }
    if (is_complete(costs, homes, ranks)) return homes;
  }
  std::vector<Share> homes = search.with_widest_share();
  if (!is_complete(costs, homes, ranks)) return std::nullopt;
  return homes;
}

}  // namespace rankfit
