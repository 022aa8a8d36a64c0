#include "backends/communicator/socket/local_communicator.hpp"

#include <algorithm>

#include "backends/communicator/socket/meeting.hpp"
#include "base/fail.hpp"

namespace rankfit {
namespace {

/// Every transfer goes by way of the hub, which relays for a root that is another rank.
class LocalCommunicator : public Communicator {
 public:
  explicit LocalCommunicator(std::shared_ptr<local::Links> links) : links_(std::move(links)) {}

  [[nodiscard]] int rank() const override { return links_->rank(); }
  [[nodiscard]] int size() const override { return links_->size(); }

  [[nodiscard]] std::unique_ptr<Communicator> split_by_node() override {
    return std::make_unique<LocalCommunicator>(links_);
  }

  void all_reduce_min(std::span<std::uint64_t> words) override {
    if (links_->is_hub()) {
      std::vector<std::uint64_t> theirs(words.size());
      for_each_spoke([&](int peer) {
        links_->receive_into(peer, std::as_writable_bytes(std::span(theirs)));
        std::ranges::transform(words, theirs, words.begin(), std::ranges::min);
      });
    } else {
      links_->send(hub(), std::as_bytes(words));
    }
    broadcast(std::as_writable_bytes(words), hub());
  }

  void broadcast(Bytes bytes, int root) override {
    if (links_->is_hub()) {
      if (root != hub()) links_->receive_into(root, bytes);
      for_each_spoke([&](int peer) {
        if (peer != root) links_->send(peer, bytes);
      });
    } else if (rank() == root) {
      links_->send(hub(), bytes);
    } else {
      links_->receive_into(hub(), bytes);
    }
  }

  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override {
    if (rank() == root) {
      for_each_but(root, [&](int peer) { links_->send(towards(peer), parts[peer]); });
      std::ranges::copy(parts[root], own.begin());
    } else if (links_->is_hub()) {
      for_each_but(root, [&](int peer) {
        if (peer == hub()) {
          links_->receive_into(root, own);
        } else {
          links_->send(peer, links_->receive(root));
        }
      });
    } else {
      links_->receive_into(hub(), own);
    }
  }

  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override {
    if (rank() == root) {
      for_each_but(root, [&](int peer) { links_->receive_into(towards(peer), parts[peer]); });
      std::ranges::copy(own, parts[root].begin());
    } else if (links_->is_hub()) {
      for_each_but(root, [&](int peer) {
        if (peer == hub()) {
          links_->send(root, own);
        } else {
          links_->send(root, links_->receive(peer));
        }
      });
    } else {
      links_->send(hub(), own);
    }
  }

  /// Two frames for each rank, where the default's broadcasts would make one for each pair.
  void all_gather(std::span<const Bytes> parts) override {
    gather(parts[rank()], links_->is_hub() ? parts : std::span<const Bytes>(), hub());
    std::vector<std::byte> joined;
    for (const Bytes part : parts) joined.insert(joined.end(), part.begin(), part.end());
    broadcast(joined, hub());
    ConstBytes rest = joined;
    for (const Bytes part : parts) {
      std::ranges::copy(rest.first(part.size()), part.begin());
      rest = rest.subspan(part.size());
    }
  }

 private:
  [[nodiscard]] int hub() const { return links_->hub(); }
  [[nodiscard]] int towards(int peer) const { return links_->is_hub() ? peer : hub(); }

  template <class Visit>
  void for_each_but(int skipped, Visit visit) const {
    for (int peer = 0; peer < size(); ++peer) {
      if (peer != skipped) visit(peer);
    }
  }

  template <class Visit>
  void for_each_spoke(Visit visit) const {
    for_each_but(hub(), visit);
  }

  std::shared_ptr<local::Links> links_;
};

}  // namespace

std::unique_ptr<Communicator> meet_locally(const Appointment& appointment) {
  if (appointment.rank < 0 || appointment.rank >= appointment.size) {
    refuse("there is no local rank {} among {}: they count from 0", appointment.rank,
           appointment.size);
  }
  auto links = std::make_shared<local::Links>(appointment);
  if (appointment.size > 1) local::meet(*links, appointment);
  return std::make_unique<LocalCommunicator>(std::move(links));
}

}  // namespace rankfit
