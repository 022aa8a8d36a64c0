// Dynamic programming over a binary tree of the homes, with bounds. A state is a branch and the
// ranks of each kind that take its GPUs.
//
// A larger rank that is local can change places with a smaller one of its package that is not. So
// the ranks that fit a package are its smallest, however they are divided between its homes.

#include "core/node/coupled/home_search.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <unordered_map>

#include "core/matching/classes.hpp"

namespace rankfit {
namespace {

class HomeSearch {
 public:
  static constexpr int most_kinds = 8;

  HomeSearch(const Homes& homes, std::span<const int> ranks)
      : homes_(homes), kinds_(static_cast<int>(ranks.size())) {
    std::ranges::copy(ranks, all_.begin());
    steps_left_ = kinds_ <= 3 && size_of(all_) <= 512 ? INT64_MAX : usual_steps;
    std::map<int, std::vector<int>> of_package;
    for (int home = 0; home < std::ssize(homes.all); ++home) {
      const Home& place = homes.all[home];
      of_package[place.package].push_back(static_cast<int>(branches_.size()));
      branches_.push_back({.least = place.least, .preferences = place.preferences});
      branches_.back().room = place.room;
    }
    std::vector<int> packages;
    for (const auto& [package, inside] : of_package) {
      Branch& branch = branches_[packages.emplace_back(join(inside))];
      branch.is_package = true;
      branch.package_room = homes.package_room[package];
    }
    root_ = join(packages);
    for (Branch& branch : branches_)
      std::partial_sum(branch.preferences.begin(), branch.preferences.end(),
                       branch.preferences.begin());
  }

  std::optional<HomeCounts> run() {
    best(root_, all_);
    if (steps_left_ < 0) return std::nullopt;
    HomeCounts counts(homes_.all.size());
    collect(root_, all_, counts);
    return counts;
  }

 private:
  static constexpr std::int64_t usual_steps = 20'000;
  /// Ranks that are not local, remote ranks and preferences, in one number.
  using Cost = std::int64_t;
  static constexpr Cost not_local = Cost{1} << 40;
  static constexpr Cost remote = Cost{1} << 20;

  using Ranks = std::array<int, most_kinds>;  // of each kind
  struct Hash {
    std::size_t operator()(const Ranks& ranks) const { return hash_of(ranks); }
  };
  struct Split {
    Cost cost = INT64_MAX;
    Ranks left{};
  };

  /// The first branches are the homes themselves.
  struct Branch {
    int left = -1;
    int right = -1;
    int least = 0;
    std::vector<int> preferences;  ///< running sums, once the tree is built
    std::int64_t room = 0;
    std::optional<std::int64_t> package_room;  ///< of whole packages
    bool is_package = false;
    std::unordered_map<Ranks, Split, Hash> known;

    [[nodiscard]] int most() const { return least + static_cast<int>(preferences.size()); }
    [[nodiscard]] Cost preference(int ranks) const {
      return ranks > least ? preferences[ranks - least - 1] : 0;
    }
  };

  /// The search for one state's best split.
  struct Attempt {
    int branch = 0;
    const Ranks& ranks;
    Cost floor = 0;  ///< no split with this many ranks on the left costs less
    Ranks left{};
    Split best;
  };

  int join(std::span<const int> parts) {
    if (parts.size() == 1) return parts.front();
    Branch branch{.left = join(parts.first(parts.size() / 2)),
                  .right = join(parts.subspan(parts.size() / 2))};
    const Branch& left = branches_[branch.left];
    const Branch& right = branches_[branch.right];
    branch.least = left.least + right.least;
    branch.room = left.room + right.room;
    if (left.package_room) branch.package_room = *left.package_room + *right.package_room;
    std::ranges::merge(left.preferences, right.preferences, std::back_inserter(branch.preferences));
    branches_.push_back(std::move(branch));
    return static_cast<int>(branches_.size()) - 1;
  }

  static int size_of(const Ranks& ranks) { return std::reduce(ranks.begin(), ranks.end()); }

  [[nodiscard]] Ranks without(Ranks ranks, const Ranks& some) const {
    for (int kind = 0; kind < kinds_; ++kind) ranks[kind] -= some[kind];
    return ranks;
  }

  [[nodiscard]] int fitting(const Ranks& ranks, std::int64_t room) const {
    int count = 0;
    for (int kind = 0; kind < kinds_; ++kind) {
      const std::int64_t size = homes_.sizes[kind];
      if (ranks[kind] * size > room) return count + static_cast<int>(room / size);
      count += ranks[kind];
      room -= ranks[kind] * size;
    }
    return count;
  }

  [[nodiscard]] int most_local(const Branch& branch, const Ranks& ranks) const {
    const int most = std::min(branch.most(), fitting(ranks, branch.room));
    if (branch.left < 0) return most;
    return std::min(most, most_local(branches_[branch.left], ranks) +
                              most_local(branches_[branch.right], ranks));
  }

  [[nodiscard]] int most_in_packages(const Branch& branch, const Ranks& ranks) const {
    const int most = std::min(branch.most(), fitting(ranks, *branch.package_room));
    if (branch.is_package) return most;
    return std::min(most, most_in_packages(branches_[branch.left], ranks) +
                              most_in_packages(branches_[branch.right], ranks));
  }

  [[nodiscard]] Cost least_remote(const Branch& branch, const Ranks& ranks) const {
    return branch.package_room ? remote * (size_of(ranks) - most_in_packages(branch, ranks)) : 0;
  }

  /// At most best(), and equal to it for a home.
  [[nodiscard]] Cost bound(const Branch& branch, const Ranks& ranks) const {
    const int size = size_of(ranks);
    return not_local * (size - most_local(branch, ranks)) + least_remote(branch, ranks) +
           branch.preference(size);
  }

  Cost best(int index, const Ranks& ranks) {
    Branch& branch = branches_[index];
    if (branch.left < 0) return bound(branch, ranks);
    if (const auto found = branch.known.find(ranks); found != branch.known.end())
      return found->second.cost;

    const Branch& left = branches_[branch.left];
    const Branch& right = branches_[branch.right];
    const int size = size_of(ranks);
    std::vector<std::pair<Cost, int>> divisions;  // with the ranks on the right
    for (int count = std::max(left.least, size - right.most());
         count <= std::min(left.most(), size - right.least); ++count)
      divisions.emplace_back(left.preference(count) + right.preference(size - count), size - count);
    std::ranges::sort(divisions);

    const Cost own = branch.is_package ? least_remote(branch, ranks) : 0;
    const Cost distance = bound(branch, ranks) - branch.preference(size) - own;
    Attempt attempt{index, ranks};
    for (const auto& [preference, on_right] : divisions) {
      attempt.floor = distance + preference;
      try_splits(attempt, kinds_ - 1, size - on_right, size);
    }
    if (steps_left_ < 0) return 0;
    attempt.best.cost += own;
    return branch.known.emplace(ranks, attempt.best).first->second.cost;
  }

  /// Puts `wanted` of the `available` ranks of the kinds up to `kind` on the left. It starts with
  /// each kind in proportion, so that where nothing else decides a program spreads over the GPUs.
  void try_splits(Attempt& attempt, int kind, int wanted, int available) {
    if (kind < 0) return try_split(attempt);
    const int own = attempt.ranks[kind];
    const int low = std::max(0, wanted - (available - own));
    const int high = std::min(own, wanted);
    const auto even =
        static_cast<int>((std::int64_t{own} * wanted + available / 2) / std::max(1, available));
    for (int step = 0; step <= 2 * (high - low); ++step) {
      if (attempt.best.cost <= attempt.floor || steps_left_ < 0) return;
      const int count = even + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
      if (count < low || count > high) continue;
      attempt.left[kind] = count;
      try_splits(attempt, kind - 1, wanted - count, available - own);
    }
  }

  void try_split(Attempt& attempt) {
    --steps_left_;
    const Branch& branch = branches_[attempt.branch];
    const Ranks right = without(attempt.ranks, attempt.left);
    const Cost right_bound = bound(branches_[branch.right], right);
    if (bound(branches_[branch.left], attempt.left) + right_bound >= attempt.best.cost) return;
    const Cost left_cost = best(branch.left, attempt.left);
    if (left_cost + right_bound >= attempt.best.cost) return;
    const Cost cost = left_cost + best(branch.right, right);
    if (cost < attempt.best.cost) attempt.best = {cost, attempt.left};
  }

  void collect(int index, const Ranks& ranks, HomeCounts& counts) const {
    const Branch& branch = branches_[index];
    if (branch.left < 0) {
      counts[index].assign(ranks.begin(), ranks.begin() + kinds_);
      return;
    }
    const Ranks& left = branch.known.at(ranks).left;
    collect(branch.left, left, counts);
    collect(branch.right, without(ranks, left), counts);
  }

  const Homes& homes_;
  int kinds_;
  Ranks all_{};
  std::vector<Branch> branches_;
  int root_ = 0;
  std::int64_t steps_left_ = 0;
};

/// Gives the local places of each package to its smallest ranks, as the search supposes.
HomeCounts with_smallest_local(const Homes& homes, const HomeCounts& counts) {
  const HomeCounts local = nearness_of(homes, counts).local;
  std::vector<std::array<int, 4>> places;  // the package, whether it is not local, kind and home
  std::vector<std::array<int, 2>> ranks;   // the package and the kind
  for (int home = 0; home < std::ssize(counts); ++home) {
    const int package = homes.all[home].package;
    for (int kind = 0; kind < std::ssize(homes.sizes); ++kind) {
      for (int rank = 0; rank < counts[home][kind]; ++rank) {
        places.push_back({package, rank < local[home][kind] ? 0 : 1, kind, home});
        ranks.push_back({package, kind});
      }
    }
  }
  std::ranges::sort(places);
  std::ranges::sort(ranks);
  HomeCounts sorted(counts.size(), std::vector<int>(homes.sizes.size(), 0));
  for (std::size_t at = 0; at < places.size(); ++at) ++sorted[places[at].back()][ranks[at].back()];
  return sorted;
}

}  // namespace

std::optional<HomeCounts> best_homes(const Homes& homes, std::span<const int> ranks) {
  if (ranks.size() > HomeSearch::most_kinds) return std::nullopt;
  const std::optional<HomeCounts> counts = HomeSearch(homes, ranks).run();
  if (!counts) return std::nullopt;
  return with_smallest_local(homes, *counts);
}

}  // namespace rankfit
