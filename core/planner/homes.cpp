#include "core/planner/homes.hpp"

#include <algorithm>
#include <numeric>

#include "core/pick/costs.hpp"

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

class HomeSearch {
 public:
  HomeSearch(CostTable costs, std::vector<int> sizes, int ranks)
      : costs_(std::move(costs)), sizes_(std::move(sizes)), ranks_(ranks) {}

  struct Attempt {
    std::vector<Share> shares;
    MatchScore score;
  };

  [[nodiscard]] Attempt attempt(int share) const {
    std::vector<int> room = sizes_;
    for (int& ranks : room) ranks /= share;
    std::vector<Share> shares = match(costs_, room, ranks_);
    const MatchScore result = score(costs_, shares, ranks_);
    return {std::move(shares), result};
  }

  /// Whether every rank has a home and no claim lacks a rank while another has two more.
  [[nodiscard]] bool is_complete(const Attempt& attempt) const {
    const std::int64_t each = ranks_ / costs_.devices();
    const std::int64_t extra = ranks_ % costs_.devices();
    return attempt.score.unplaced == 0 &&
           attempt.score.crowding == costs_.devices() * each * each + extra * (2 * each + 1);
  }

  /// Larger shares only take room away, so the score can only worsen: a bisection finds the last
  /// share that keeps the best. The largest conceivable one is tried first, as it often does.
  [[nodiscard]] Attempt widest_as_good_as(Attempt best) const {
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
    return best;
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

 private:
  CostTable costs_;
  std::vector<int> sizes_;
  int ranks_;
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
  const HomeSearch search(std::move(costs), std::move(sizes), ranks);
  HomeSearch::Attempt best = search.attempt(share.value_or(1));
  if (!share || !search.is_complete(best)) {
    if (share) best = search.attempt(1);
    if (!search.is_complete(best)) return std::nullopt;
    best = search.widest_as_good_as(std::move(best));
  }
  search.even_out(best.shares);
  return std::move(best.shares);
}

}  // namespace rankfit
