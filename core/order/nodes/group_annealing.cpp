#include <algorithm>

#include "base/sort_unique.hpp"
#include "core/order/nodes/kept_groups.hpp"
#include "core/order/swaps.hpp"

namespace rankfit::order {
namespace {

class GroupAnnealer {
 public:
  GroupAnnealer(const Traffic& traffic, Levels levels, const KeptGroups& kept, Random& random,
                Arrangement& node_at)
      : traffic_(traffic),
        domains_(levels.front()),
        kept_(kept),
        random_(random),
        node_at_(node_at),
        position_of_(inverse(node_at)),
        swaps_(traffic, levels, node_at, position_of_),
        nodes_(identity(traffic.ranks())) {
    for (int group = 0; group < std::ssize(kept.all()); ++group)
      is_split_.push_back(kept.is_split(group, position_of_));
  }

  /// Tries exchanges at one temperature until `steps` are spent.
  void run(std::int64_t steps, double temperature) {
    const AllowedRise allowed(temperature);
    for (steps_ -= steps; steps_ < 0; steps_ += 4) {
      const int node = random_.below(node_at_.size());
      const auto edges = traffic_.edges(node);
      const int peer = edges.empty() || random_.below(8) == 0
                           ? random_.below(node_at_.size())
                           : edges[random_.below(edges.size())].peer;
      const Range there = domains_.around(position_of_[peer]);
      if (there.contains(position_of_[node])) continue;
      if (propose(node, node_at_[there.first + random_.below(there.size)]))
        try_exchange(allowed.draw(random_));
    }
  }

 private:
  using Nodes = std::span<const int>;

  /// The largest of the node's groups that is inside a domain, or else the node alone.
  [[nodiscard]] Nodes moving_with(int node) const {
    for (const int group : kept_.of(node)) {
      if (!is_split_[group]) return kept_.all()[group].nodes;
    }
    return std::span(nodes_).subspan(node, 1);
  }

  /// Chooses as many nodes with `one` as with `other`, to change places.
  bool propose(int one, int other) {
    if (moving_with(one).size() < moving_with(other).size()) std::swap(one, other);
    going_ = moving_with(one);
    const Nodes with_other = moving_with(other);
    coming_.assign(with_other.begin(), with_other.end());
    if (coming_.size() < going_.size() && random_.below(2) == 0) return fill_from_domain_of(other);
    if (coming_.size() == going_.size() && random_.below(8) != 0) return true;
    // Two groups of one size trade places node by node, which also changes the one that is split.
    if (kept_.of(one).empty()) return true;
    const auto level = static_cast<std::size_t>(random_.below(kept_.of(one).size()));
    if (level >= kept_.of(other).size()) return false;
    going_ = kept_.all()[kept_.of(one)[level]].nodes;
    coming_ = kept_.all()[kept_.of(other)[level]].nodes;
    return going_.size() == coming_.size() && going_.front() != coming_.front();
  }

  bool fill_from_domain_of(int node) {
    const Range domain = domains_.around(position_of_[node]);
    const int start = random_.below(domain.size);
    for (int offset = 0; offset < domain.size && coming_.size() < going_.size();
         ++offset, ++steps_) {
      const int next = node_at_[domain.first + (start + offset) % domain.size];
      const Nodes more = moving_with(next);
      if (next == more.front() && next != coming_.front() &&
          coming_.size() + more.size() <= going_.size())
        coming_.insert(coming_.end(), more.begin(), more.end());
    }
    return coming_.size() == going_.size();
  }

  void try_exchange(double allowed) {
    std::int64_t rise = 0;
    for (std::size_t index = 0; index < going_.size(); ++index) {
      const int one = position_of_[going_[index]];
      const int other = position_of_[coming_[index]];
      rise += swaps_.rise(one, other, steps_);
      swaps_.swap(one, other);
    }
    if (static_cast<double>(rise) <= allowed && splits_no_more()) return;
    for (std::size_t index = going_.size(); index-- > 0;)
      swaps_.swap(position_of_[going_[index]], position_of_[coming_[index]]);
  }

  /// If so, it also records which groups are now split.
  bool splits_no_more() {
    changed_.clear();
    for (const Nodes nodes : {going_, Nodes(coming_)}) {
      for (const int node : nodes)
        changed_.insert(changed_.end(), kept_.of(node).begin(), kept_.of(node).end());
    }
    sort_unique(changed_);
    steps_ += std::ssize(changed_) * std::ssize(going_);
    std::erase_if(changed_, [&](int group) {
      return kept_.is_split(group, position_of_) == is_split_[group];
    });
    int more = 0;
    for (const int group : changed_) more += (is_split_[group] ? -1 : 1) * kept_.all()[group].count;
    if (more > 0) return false;
    for (const int group : changed_) is_split_[group] = !is_split_[group];
    return true;
  }

  const Traffic& traffic_;
  const Level& domains_;
  const KeptGroups& kept_;
  Random& random_;
  Arrangement& node_at_;
  std::vector<int> position_of_;
  Swaps swaps_;
  std::vector<int> nodes_;  // 0, 1, 2 and so on, for a span of one node
  std::vector<bool> is_split_;
  Nodes going_;
  std::vector<int> coming_;
  std::vector<int> changed_;
  std::int64_t steps_ = 0;  // taken, less those granted
};

}  // namespace

void anneal_groups(const Traffic& traffic, Levels levels, const KeptGroups& kept, Schedule schedule,
                   Random& random, Arrangement& node_at) {
  GroupAnnealer annealer(traffic, levels, kept, random, node_at);
  for (int stage = 0; stage < Schedule::stages; ++stage)
    annealer.run(schedule.steps / Schedule::stages, schedule.temperature(stage));
}

}  // namespace rankfit::order
