#include "core/node/gpu_pick.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/matching/matcher.hpp"
#include "core/node/costs.hpp"

namespace rankfit {
namespace {

std::vector<int> usable_gpus(std::vector<int> list) {
  std::erase(list, -1);
  return list;
}

/// The columns of the cost table are the GPUs in the order that ranks list them, so that devices
/// which nothing tells apart are dealt in that order.
class GpuPicker {
 public:
  GpuPicker(const Topology& topology, const NodeGpus& node, std::span<Seat> seats)
      : topology_(topology), node_(node), seats_(seats), column_of_(node.gpus.size(), -1) {
    for (const std::vector<int>& list : node.lists) {
      for (const int gpu : usable_.emplace_back(usable_gpus(list))) {
        if (column_of_[gpu] >= 0) continue;
        column_of_[gpu] = static_cast<int>(gpu_of_column_.size());
        gpu_of_column_.push_back(gpu);
      }
    }
    loads_.resize(gpu_of_column_.size());
  }

  [[nodiscard]] const std::vector<int>& usable_by(std::size_t rank) const {
    return usable_[node_.list_index(rank)];
  }

  void give_one_more(bool is_first) {
    const Classes ranks = alike_ranks();
    const CostTable costs = cost_table(ranks);
    std::vector<int> columns = assign(costs, ranks, loads_);
    if (is_first) {
      std::vector<int> modulo = modulo_columns();
      if (score_of(costs, ranks, modulo) == score_of(costs, ranks, columns))
        columns = std::move(modulo);
    }
    for (std::size_t rank = 0; rank < seats_.size(); ++rank) {
      if (columns[rank] < 0) continue;
      seats_[rank].gpus.push_back(gpu_of_column_[columns[rank]]);
      ++loads_[columns[rank]];
    }
  }

 private:
  [[nodiscard]] Classes alike_ranks() const {
    return classify(
        static_cast<int>(seats_.size()),
        [&](int rank) { return hash_in(hash_of(seats_[rank].cpus), node_.list_index(rank)); },
        [&](int a, int b) {
          return seats_[a].cpus == seats_[b].cpus && seats_[a].gpus == seats_[b].gpus &&
                 node_.list_index(a) == node_.list_index(b);
        });
  }

  [[nodiscard]] CostTable cost_table(const Classes& ranks) const {
    CostTable costs(ranks.count(), static_cast<int>(gpu_of_column_.size()));
    for (int group = 0; group < ranks.count(); ++group) {
      const Seat& seat = seats_[ranks.first[group]];
      for (const int gpu : usable_by(ranks.first[group])) {
        const PciLocation& location = node_.gpus[gpu].location;
        costs.row(group)[column_of_[gpu]] =
            cost_of(topology_.distance(seat.cpus, location)) + tie_cost(seat.cpus, location);
      }
      for (const int held : seat.gpus) costs.row(group)[column_of_[held]] = CostTable::forbidden;
    }
    return costs;
  }

  /// What programs do by themselves. It wins a tie, so that rankfit changes nothing for no gain.
  [[nodiscard]] std::vector<int> modulo_columns() const {
    std::vector<int> columns(seats_.size(), -1);
    for (std::size_t rank = 0; rank < seats_.size(); ++rank) {
      const std::vector<int>& list = usable_by(rank);
      if (!list.empty()) columns[rank] = column_of_[list[rank % list.size()]];
    }
    return columns;
  }

  static MatchScore score_of(const CostTable& costs, const Classes& ranks,
                             const std::vector<int>& columns) {
    std::vector<Share> shares;
    for (std::size_t rank = 0; rank < columns.size(); ++rank) {
      if (columns[rank] >= 0) shares.push_back({ranks.of[rank], columns[rank], 1});
    }
    return score(costs, shares, static_cast<int>(columns.size()));
  }

  const Topology& topology_;
  const NodeGpus& node_;
  std::span<Seat> seats_;
  std::vector<std::vector<int>> usable_;
  std::vector<int> column_of_;
  std::vector<int> gpu_of_column_;
  std::vector<int> loads_;
};

}  // namespace

void pick_gpus(const Topology& topology, const NodeGpus& node, int per_rank,
               std::span<Seat> seats) {
  GpuPicker picker(topology, node, seats);
  for (std::size_t rank = 0; rank < seats.size(); ++rank) {
    const std::vector<int>& usable = picker.usable_by(rank);
    if (!usable.empty() && per_rank > std::ssize(usable)) {
      refuse("--gpus-per-rank is {}, but local rank {} has only {} to choose from", per_rank, rank,
             counted(usable.size(), "GPU"));
    }
    seats[rank].gpus = per_rank == all_devices ? usable : std::vector<int>();
  }
  for (int round = 0; round < per_rank; ++round) picker.give_one_more(round == 0);
}

}  // namespace rankfit
