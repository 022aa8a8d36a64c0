#include "backends/communicator/socket/socket_communicator.hpp"

#include <algorithm>

#include "backends/communicator/socket/rendezvous.hpp"
#include "base/fail.hpp"

namespace rankfit {
namespace {

/// Every transfer goes by way of the hub, which relays for a root that is another rank.
class SocketCommunicator : public Communicator {
 public:
  explicit SocketCommunicator(std::shared_ptr<local::Connections> connections)
      : connections_(std::move(connections)) {}

  [[nodiscard]] int rank() const override { return connections_->rank(); }
  [[nodiscard]] int size() const override { return connections_->size(); }

  [[nodiscard]] std::unique_ptr<Communicator> split_by_node() override {
    return std::make_unique<SocketCommunicator>(connections_);
  }

  void all_reduce_min(std::span<std::uint64_t> words) override {
    if (connections_->is_hub()) {
      std::vector<std::uint64_t> theirs(words.size());
      for_each_peer([&](int peer) {
        connections_->receive_into(peer, std::as_writable_bytes(std::span(theirs)));
        std::ranges::transform(words, theirs, words.begin(), std::ranges::min);
      });
    } else {
      connections_->send(hub(), std::as_bytes(words));
    }
    broadcast(std::as_writable_bytes(words), hub());
  }

  void broadcast(Bytes bytes, int root) override {
    if (connections_->is_hub()) {
      if (root != hub()) connections_->receive_into(root, bytes);
      for_each_peer([&](int peer) {
        if (peer != root) connections_->send(peer, bytes);
      });
    } else if (rank() == root) {
      connections_->send(hub(), bytes);
    } else {
      connections_->receive_into(hub(), bytes);
    }
  }

  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override {
    if (rank() == root) {
      for_each_but(root, [&](int peer) { connections_->send(towards(peer), parts[peer]); });
      std::ranges::copy(parts[root], own.begin());
    } else if (connections_->is_hub()) {
      for_each_but(root, [&](int peer) {
        if (peer == hub()) {
          connections_->receive_into(root, own);
        } else {
          connections_->send(peer, connections_->receive(root));
        }
      });
    } else {
      connections_->receive_into(hub(), own);
    }
  }

  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override {
    if (rank() == root) {
      for_each_but(root, [&](int peer) { connections_->receive_into(towards(peer), parts[peer]); });
      std::ranges::copy(own, parts[root].begin());
    } else if (connections_->is_hub()) {
      for_each_but(root, [&](int peer) {
        if (peer == hub()) {
          connections_->send(root, own);
        } else {
          connections_->send(root, connections_->receive(peer));
        }
      });
    } else {
      connections_->send(hub(), own);
    }
  }

  /// Two frames for each rank, where the default's broadcasts would make one for each pair.
  void all_gather(std::span<const Bytes> parts) override {
    gather(parts[rank()], connections_->is_hub() ? parts : std::span<const Bytes>(), hub());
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
  [[nodiscard]] int hub() const { return connections_->hub(); }
  [[nodiscard]] int towards(int peer) const { return connections_->is_hub() ? peer : hub(); }

  template <class Visit>
  void for_each_but(int skipped, Visit visit) const {
    for (int peer = 0; peer < size(); ++peer) {
      if (peer != skipped) visit(peer);
    }
  }

  template <class Visit>
  void for_each_peer(Visit visit) const {
    for_each_but(hub(), visit);
  }

  std::shared_ptr<local::Connections> connections_;
};

}  // namespace

std::unique_ptr<Communicator> socket_communicator(const Rendezvous& rendezvous) {
  if (rendezvous.rank < 0 || rendezvous.rank >= rendezvous.size) {
    refuse("there is no local rank {} among {}: they count from 0", rendezvous.rank,
           rendezvous.size);
  }
  auto connections = std::make_shared<local::Connections>(rendezvous);
  if (rendezvous.size > 1) local::join_ranks(*connections, rendezvous);
  return std::make_unique<SocketCommunicator>(std::move(connections));
}

}  // namespace rankfit
