#include "core/order/annealing.hpp"

#include <algorithm>
#include <array>

#include <atomic>
#include <optional>
#include "core/order/swaps.hpp"

namespace rankfit::order {
namespace {

/// The bytes of a typical pair that `level` parts, where pairs count by their bytes.
double typical_bytes(const Traffic& traffic, const Level& level, const Arrangement& rank_at) {
  const std::vector<int> group = groups_of_ranks(level, rank_at);
  double sum = 0;
  double squares = 0;
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    if (group[rank] == group[peer]) return;
    const auto amount = static_cast<double>(bytes);
    sum += amount;
    squares += amount * amount;
  });
  return sum > 0 ? squares / sum : 0;
}

class Annealer {
 public:
  Annealer(const Traffic& traffic, Levels levels, NodeCap cap, Random& random, Arrangement& rank_at)
      : traffic_(traffic),
        levels_(levels),
        cap_(cap),
        random_(random),
        rank_at_(rank_at),
        position_of_(inverse(rank_at)),
        swaps_(traffic, levels, rank_at, position_of_) {
    if (cap.nodes != nullptr) node_bytes_ = bytes_leaving(traffic, *cap.nodes, rank_at);
  }

  /// Tries swaps at one temperature until `steps` are spent.
  void run(std::int64_t steps, double temperature, const ParallelFor& parallel_for) {
    const AllowedRise allowed(temperature);
    const int size = traffic_.ranks();
    for (steps_ -= steps; steps_ < 0;) {
      if (size >= 8 * block_size) {
        sweep_in_blocks(allowed, parallel_for);
        continue;
      }
      next_ = next_ + 1 < size ? next_ + 1 : 0;
      propose(next_, allowed, random_, steps_, [&](const Proposal& swap) { try_swap(swap); });
    }
  }

 private:
  static constexpr int block_size = 1024;

  struct Proposal {
    int one = 0;
    int other = 0;
    double allowed = 0;  ///< the rise in cost
  };

  template <class Take>
  void propose(int position, const AllowedRise& allowed, Random& random, std::int64_t& steps,
               Take take) const {
    // A node over the cap gets more turns.
    for (int turns = is_over_cap(position) ? 16 : 1; turns > 0; --turns) {
      steps += 4;
      const int other = partner_for(position, random);
      if (other >= 0) take(Proposal{position, other, allowed.draw(random)});
    }
  }

  /// Most swaps are rejected. Threads find those that would be taken now, without changing
  /// anything, and one thread then tries only those, in order. So the number of threads changes no
  /// result.
  void sweep_in_blocks(const AllowedRise& allowed, const ParallelFor& parallel_for) {
    const int size = traffic_.ranks();
    const int blocks = (size - 1) / block_size + 1;
    std::vector<std::vector<Proposal>> promising(blocks);
    std::atomic<std::int64_t> all_steps = 0;
    const std::uint64_t seed = random_.next();
    parallel_for(blocks, [&](int block) {
      Random random(seed, block);
      std::int64_t steps = 0;
      for (int at = block * block_size; at < std::min(size, (block + 1) * block_size); ++at) {
        propose(at, allowed, random, steps, [&](const Proposal& swap) {
          if (margin_of(swap, steps)) promising[block].push_back(swap);
        });
      }
      all_steps += steps;
    });
    steps_ += all_steps;
    for (const std::vector<Proposal>& swaps : promising) {
      for (const Proposal& swap : swaps) try_swap(swap);
    }
  }

  [[nodiscard]] bool is_over_cap(int position) const {
    return cap_.nodes != nullptr && node_bytes_[cap_.nodes->group_of[position]] > cap_.bytes;
  }

  /// A position in the group of one of the rank's peers, or -1.
  int partner_for(int position, Random& random) const {
    const Level& level = levels_.front();
    const Range home = level.around(position);
    const auto edges = traffic_.edges(rank_at_[position]);
    if (edges.empty()) return -1;
    // Now and then a rank is best moved out of the way, most of all off an overloaded node.
    const int peer = random.below(is_over_cap(position) ? 4 : 32) == 0
                         ? random.below(rank_at_.size())
                         : position_of_[edges[random.below(edges.size())].peer];
    if (home.contains(peer)) return -1;
    const Range group = level.around(peer);
    return group.first + random.below(group.size);
  }

  /// How the bytes in and out of `node` change when rank `out` leaves it and rank `in` comes.
  [[nodiscard]] std::int64_t node_change(Range node, int out, int in) const {
    std::int64_t change = 0;
    for (const Edge& edge : traffic_.edges(out))
      change += node.contains(position_of_[edge.peer]) ? edge.bytes : -edge.bytes;
    for (const Edge& edge : traffic_.edges(in)) {
      const bool is_inside = edge.peer != out && node.contains(position_of_[edge.peer]);
      change += is_inside ? -edge.bytes : edge.bytes;
    }
    return change;
  }

  /// How much more the swap might have cost; nothing if it is to be rejected.
  std::optional<double> margin_of(const Proposal& swap, std::int64_t& steps) const {
    const double margin =
        swap.allowed - static_cast<double>(swaps_.rise(swap.one, swap.other, steps));
    if (margin < 0 && !is_over_cap(swap.one) && !is_over_cap(swap.other)) return std::nullopt;
    return margin;
  }

  void try_swap(const Proposal& swap) {
    const auto [one, other, allowed] = swap;
    const std::optional<double> margin = margin_of(swap, steps_);
    if (!margin) return;
    if (cap_.nodes != nullptr) {
      steps_ +=
          std::ssize(traffic_.edges(rank_at_[one])) + std::ssize(traffic_.edges(rank_at_[other]));
      if (!charge_nodes(one, other, *margin)) return;
    }
    swaps_.swap(one, other);
  }

  /// Moves the swap's bytes between its nodes, unless their penalty would exceed `margin`.
  bool charge_nodes(int one, int other, double margin) {
    const std::array nodes{cap_.nodes->group_of[one], cap_.nodes->group_of[other]};
    if (nodes[0] == nodes[1]) return margin >= 0;
    const std::array ranks{rank_at_[one], rank_at_[other]};
    std::array<std::int64_t, 2> after{};
    std::int64_t excess = 0;
    for (const int end : {0, 1}) {
      const std::int64_t before = node_bytes_[nodes[end]];
      after[end] = before + node_change(cap_.nodes->groups[nodes[end]], ranks[end], ranks[1 - end]);
      excess += std::max(after[end], cap_.bytes) - std::max(before, cap_.bytes);
    }
    if ((excess == 0 ? 0 : cap_.penalty * static_cast<double>(excess)) > margin) return false;
    for (const int end : {0, 1}) node_bytes_[nodes[end]] = after[end];
    return true;
  }

  const Traffic& traffic_;
  Levels levels_;
  NodeCap cap_;
  Random& random_;
  Arrangement& rank_at_;
  std::vector<int> position_of_;
  Swaps swaps_;
  std::vector<std::int64_t> node_bytes_;
  std::int64_t steps_ = 0;  // taken, less those granted
  int next_ = 0;
};

}  // namespace

void anneal(const Traffic& traffic, Levels levels, Schedule schedule, NodeCap cap, Random& random,
            Arrangement& rank_at, const ParallelFor& parallel_for, Progress progress) {
  const double unit =
      typical_bytes(traffic, levels.front(), rank_at) * static_cast<double>(levels.front().step);
  Annealer annealer(traffic, levels, cap, random, rank_at);
  for (int stage = 0; stage < Schedule::stages; ++stage) {
    annealer.run(schedule.steps / Schedule::stages, unit * schedule.temperature(stage),
                 parallel_for);
    progress.report(stage + 1, Schedule::stages);
  }
}

}  // namespace rankfit::order
