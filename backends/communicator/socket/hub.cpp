#include <fcntl.h>

#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <list>

#include "backends/communicator/socket/address.hpp"
#include "backends/communicator/socket/rendezvous.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::local {
namespace {

using ErrorCode = boost::system::error_code;

/// After a failure the hub stays this long for ranks still on their way, which would otherwise
/// start a rendezvous of their own and wait out the timeout.
constexpr std::chrono::seconds stay_for_latecomers{1};

class Hub {
 public:
  Hub(Connections& connections, Protocol::acceptor listener, const Rendezvous& rendezvous)
      : connections_(connections),
        rendezvous_(rendezvous),
        listener_(std::move(listener)),
        timer_(connections.context()) {}

  void run() {
    close_after(rendezvous_.timeout);
    accept_next();
    while (!closed() && !connections_.is_interrupted()) connections_.run_for(rendezvous_.timeout);
    const bool interrupted = !closed();
    if (interrupted) {
      fail_all(connections_.interruption_message());
      close();
    }
    connections_.context().run();  // The cancelled operations still refer to this object.
    if (interrupted) connections_.fail_as_interrupted();
    if (failure_) throw Error(ErrorKind::transport, *failure_);
    for (const auto& [rank, peer] : present_) connections_.add_peer(rank, std::move(peer->socket));
    for (const auto& [rank, peer] : present_) connections_.send(rank, {});
  }

 private:
  struct Peer {
    Socket socket;
    struct {
      FrameHeader header;
      Hello hello;
    } first_frame{};
  };

  void accept_next() {
    listener_.async_accept([this](const ErrorCode& problem, Socket socket) {
      if (closed()) return;
      if (problem) {
        fail_all(fmt::format("local rank {} cannot accept the others: {}", rendezvous_.rank,
                             problem.message()));
        close();
        return;
      }
      if (is_same_user(socket.native_handle())) greet(peers_.emplace_back(Peer{std::move(socket)}));
      accept_next();
    });
  }

  void greet(Peer& peer) {
    ::fcntl(peer.socket.native_handle(), F_SETFD, FD_CLOEXEC);
    send_hello(peer.socket, rendezvous_);
    if (failure_) tell_failure(peer);
    // A read that has not begun when the listener closes would never be cancelled.
    const auto while_open = [this](const ErrorCode& problem, std::size_t) {
      return problem || closed() ? 0 : sizeof(Peer::first_frame);
    };
    boost::asio::async_read(peer.socket,
                            boost::asio::buffer(&peer.first_frame, sizeof peer.first_frame),
                            while_open, [this, &peer](const ErrorCode& problem, std::size_t) {
                              if (!problem && !closed()) admit(peer);
                            });
  }

  void admit(Peer& peer) {
    const Hello& hello = peer.first_frame.hello;
    if (const auto conflict = conflict_with(hello)) {
      fail_all(*conflict);
    } else {
      present_.emplace(hello.rank, &peer);
      watch(peer);
    }
    if (++arrivals_ == rendezvous_.size) close();
  }

  [[nodiscard]] std::optional<std::string> conflict_with(const Hello& hello) const {
    if (hello.protocol != Hello::current_protocol)
      return "the ranks run different versions of rankfit";
    if (hello.size != rendezvous_.size || hello.rank < 0 || hello.rank >= hello.size) {
      return fmt::format("local rank {} expects {} on this node, but local rank {} expects {}",
                         rendezvous_.rank, counted(rendezvous_.size, "rank"), hello.rank,
                         hello.size);
    }
    if (has_joined(hello.rank)) {
      return fmt::format("two processes of one job both say that they are local rank {}",
                         hello.rank);
    }
    return std::nullopt;
  }

  /// A peer is silent until all have come, so anything to read is the end of its connection.
  void watch(Peer& peer) {
    peer.socket.async_read_some(
        boost::asio::buffer(&peer.first_frame, 1),
        [this, rank = peer.first_frame.hello.rank](const ErrorCode&, std::size_t) {
          if (!closed())
            fail_all(fmt::format("local rank {} left before all ranks had arrived", rank));
        });
  }

  void close_after(std::chrono::milliseconds wait) {
    timer_.expires_after(wait);
    timer_.async_wait([this](const ErrorCode& cancelled) {
      if (cancelled || closed()) return;
      fail_all(absence());
      close();
    });
  }

  [[nodiscard]] bool has_joined(int rank) const {
    return rank == rendezvous_.rank || present_.contains(rank);
  }

  [[nodiscard]] std::string absence() const {
    std::vector<int> absent;
    for (int rank = 0; rank < rendezvous_.size; ++rank) {
      if (!has_joined(rank)) absent.push_back(rank);
    }
    return fmt::format("local rank{} {} of {} did not arrive within {}",
                       absent.size() > 1 ? "s" : "", number_ranges(absent), rendezvous_.size,
                       in_seconds(rendezvous_.timeout));
  }

  void fail_all(const std::string& reason) {
    if (failure_) return;
    failure_ = reason;
    for (Peer& peer : peers_) tell_failure(peer);
    close_after(stay_for_latecomers);
  }

  void tell_failure(Peer& peer) {
    post(peer.socket, FrameKind::failure, std::as_bytes(std::span(*failure_)));
  }

  /// Cancels all that is pending, which ends run().
  void close() {
    listener_.close();
    timer_.cancel();
    for (Peer& peer : peers_) peer.socket.cancel();
  }

  [[nodiscard]] bool closed() const { return !listener_.is_open(); }

  Connections& connections_;
  const Rendezvous& rendezvous_;
  Protocol::acceptor listener_;
  boost::asio::steady_timer timer_;
  std::list<Peer> peers_;
  std::map<int, Peer*> present_;
  int arrivals_ = 1;
  std::optional<std::string> failure_;
};

}  // namespace

void accept_ranks(Connections& connections, Protocol::acceptor listener,
                  const Rendezvous& rendezvous) {
  Hub(connections, std::move(listener), rendezvous).run();
}

}  // namespace rankfit::local
