#include "core/order/renumbered.hpp"

#include <algorithm>
#include <rankfit/collectives.hpp>

#include "core/order/levels.hpp"

namespace rankfit::order {
namespace {

class Renumbered : public Communicator {
 public:
  /// `keys` are in the parent's order. `owned` is the parent, if nothing else keeps it.
  Renumbered(Communicator& parent, const std::vector<int>& keys,
             std::unique_ptr<Communicator> owned = nullptr)
      : owned_(std::move(owned)), parent_(parent), parent_rank_(identity(parent.size())) {
    std::ranges::sort(parent_rank_, {}, [&](int rank) { return std::pair(keys[rank], rank); });
    rank_ = inverse(parent_rank_)[parent.rank()];
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return parent_.size(); }
  [[nodiscard]] bool may_call() const override { return parent_.may_call(); }

  [[nodiscard]] std::unique_ptr<Communicator> split_by_node() override {
    std::unique_ptr<Communicator> node = parent_.split_by_node();
    Communicator& ranks = *node;
    return std::make_unique<Renumbered>(ranks, rankfit::all_gather(ranks, rank_), std::move(node));
  }

  void all_reduce_min(std::span<std::uint64_t> words) override { parent_.all_reduce_min(words); }

  void broadcast(Bytes bytes, int root) override { parent_.broadcast(bytes, parent_rank_[root]); }

  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override {
    parent_.scatter(for_parent(parts), own, parent_rank_[root]);
  }

  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override {
    parent_.gather(own, for_parent(parts), parent_rank_[root]);
  }

  void all_gather(std::span<const Bytes> parts) override { parent_.all_gather(for_parent(parts)); }

 private:
  template <class Part>
  [[nodiscard]] std::vector<Part> for_parent(std::span<const Part> parts) const {
    std::vector<Part> sorted(parts.size());
    for (std::size_t rank = 0; rank < parts.size(); ++rank)
      sorted[parent_rank_[rank]] = parts[rank];
    return sorted;
  }

  std::unique_ptr<Communicator> owned_;
  Communicator& parent_;
  std::vector<int> parent_rank_;  // by new number
  int rank_ = 0;
};

}  // namespace

std::unique_ptr<Communicator> renumber(Communicator& parent, int key) {
  return agree(parent, [&]() -> std::unique_ptr<Communicator> {
    return std::make_unique<Renumbered>(parent, all_gather(parent, key));
  });
}

}  // namespace rankfit::order
