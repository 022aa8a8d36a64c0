#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "backends/communicator/socket/local_communicator.hpp"

namespace rankfit::local {

using Protocol = boost::asio::local::stream_protocol;
using Socket = Protocol::socket;

enum class FrameKind : std::uint64_t { data, failure };

struct FrameHeader {
  FrameKind kind = FrameKind::data;
  std::uint64_t length = 0;
};

/// Sends a short frame without waiting, and without minding a peer that has gone.
void post(Socket& socket, FrameKind kind, ConstBytes bytes);

/// "60 s"
std::string in_seconds(std::chrono::milliseconds time);

/// One rank's connections. They form a star: the hub has one to each other rank, and those have
/// one to the hub. The hub passes a failure on to all, and every later call repeats it.
class Links {
 public:
  /// Stands for the hub until it has said which rank it is.
  static constexpr int unnamed = -1;

  explicit Links(const Appointment& appointment);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int hub() const { return hub_; }
  [[nodiscard]] bool is_hub() const { return hub_ == rank_; }
  [[nodiscard]] boost::asio::io_context& context() { return context_; }

  void add_spoke(int peer, Socket socket);
  void attach_to_hub(Socket socket);
  void name_hub(int peer);

  void send(int peer, ConstBytes bytes);
  std::vector<std::byte> receive(int peer);
  /// The frame must be of just this length.
  void receive_into(int peer, Bytes bytes);

 private:
  template <class Start>
  boost::system::error_code complete(int peer, Start start);
  void read(int peer, Bytes bytes);
  std::uint64_t read_data_header(int peer);
  [[noreturn]] void lost(int peer, const boost::system::error_code& cause);
  [[noreturn]] void give_up(const std::string& message);

  int rank_;
  int size_;
  int hub_;
  std::chrono::milliseconds timeout_;
  boost::asio::io_context context_{1};
  std::map<int, Socket> sockets_;
  std::optional<std::string> failure_;
};

}  // namespace rankfit::local
