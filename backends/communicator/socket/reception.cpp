#include <fcntl.h>

#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <list>

#include "backends/communicator/socket/meeting.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::local {
namespace {

using ErrorCode = boost::system::error_code;

/// After a failure the hub stays this long for ranks still on their way, which would otherwise
/// start a meeting of their own and wait out the timeout.
constexpr std::chrono::seconds stay_for_latecomers{1};

class Reception {
 public:
  Reception(Links& links, Protocol::acceptor listener, const Appointment& appointment)
      : links_(links),
        appointment_(appointment),
        listener_(std::move(listener)),
        timer_(links.context()) {}

  void run() {
    close_after(appointment_.timeout);
    accept_next();
    links_.context().run();
    if (failure_) throw Error(ErrorKind::transport, *failure_);
    for (const auto& [rank, guest] : present_) links_.add_spoke(rank, std::move(guest->socket));
    for (const auto& [rank, guest] : present_) links_.send(rank, {});
  }

 private:
  struct Guest {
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
        call_off(fmt::format("local rank {} cannot let the others in: {}", appointment_.rank,
                             problem.message()));
        close();
        return;
      }
      if (is_same_user(socket)) greet(guests_.emplace_back(Guest{std::move(socket)}));
      accept_next();
    });
  }

  void greet(Guest& guest) {
    ::fcntl(guest.socket.native_handle(), F_SETFD, FD_CLOEXEC);
    say_hello(guest.socket, appointment_);
    if (failure_) tell_failure(guest);
    // A read that has not begun when the reception closes would never be cancelled.
    const auto while_open = [this](const ErrorCode& problem, std::size_t) {
      return problem || closed() ? 0 : sizeof(Guest::first_frame);
    };
    boost::asio::async_read(guest.socket,
                            boost::asio::buffer(&guest.first_frame, sizeof guest.first_frame),
                            while_open, [this, &guest](const ErrorCode& problem, std::size_t) {
                              if (!problem && !closed()) admit(guest);
                            });
  }

  void admit(Guest& guest) {
    const Hello& hello = guest.first_frame.hello;
    if (const auto objection = objection_to(hello)) {
      call_off(*objection);
    } else {
      present_.emplace(hello.rank, &guest);
      watch(guest);
    }
    if (++arrivals_ == appointment_.size) close();
  }

  [[nodiscard]] std::optional<std::string> objection_to(const Hello& hello) const {
    if (hello.protocol != Hello::current_protocol) return "the ranks run different rankfits";
    if (hello.size != appointment_.size || hello.rank < 0 || hello.rank >= hello.size) {
      return fmt::format("local rank {} expects {} on this node, but local rank {} expects {}",
                         appointment_.rank, counted(appointment_.size, "rank"), hello.rank,
                         hello.size);
    }
    if (has_come(hello.rank)) {
      return fmt::format("two processes of one job both say that they are local rank {}",
                         hello.rank);
    }
    return std::nullopt;
  }

  /// A guest is silent until all have come, so anything to read is the end of its connection.
  void watch(Guest& guest) {
    guest.socket.async_read_some(
        boost::asio::buffer(&guest.first_frame, 1),
        [this, rank = guest.first_frame.hello.rank](const ErrorCode&, std::size_t) {
          if (!closed()) call_off(fmt::format("local rank {} left before all had come", rank));
        });
  }

  void close_after(std::chrono::milliseconds wait) {
    timer_.expires_after(wait);
    timer_.async_wait([this](const ErrorCode& cancelled) {
      if (cancelled || closed()) return;
      call_off(absence());
      close();
    });
  }

  [[nodiscard]] bool has_come(int rank) const {
    return rank == appointment_.rank || present_.contains(rank);
  }

  [[nodiscard]] std::string absence() const {
    std::vector<int> absent;
    for (int rank = 0; rank < appointment_.size; ++rank) {
      if (!has_come(rank)) absent.push_back(rank);
    }
    return fmt::format("local rank{} {} of {} did not come within {}", absent.size() > 1 ? "s" : "",
                       number_ranges(absent), appointment_.size, in_seconds(appointment_.timeout));
  }

  void call_off(const std::string& reason) {
    if (failure_) return;
    failure_ = reason;
    for (Guest& guest : guests_) tell_failure(guest);
    close_after(stay_for_latecomers);
  }

  void tell_failure(Guest& guest) {
    post(guest.socket, FrameKind::failure, std::as_bytes(std::span(*failure_)));
  }

  /// Cancels all that is pending, which ends run().
  void close() {
    listener_.close();
    timer_.cancel();
    for (Guest& guest : guests_) guest.socket.cancel();
  }

  [[nodiscard]] bool closed() const { return !listener_.is_open(); }

  Links& links_;
  const Appointment& appointment_;
  Protocol::acceptor listener_;
  boost::asio::steady_timer timer_;
  std::list<Guest> guests_;
  std::map<int, Guest*> present_;
  int arrivals_ = 1;
  std::optional<std::string> failure_;
};

}  // namespace

void receive_ranks(Links& links, Protocol::acceptor listener, const Appointment& appointment) {
  Reception(links, std::move(listener), appointment).run();
}

}  // namespace rankfit::local
