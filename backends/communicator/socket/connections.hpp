#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "backends/communicator/socket/socket_communicator.hpp"
#include "base/posix/descriptor_limit.hpp"

namespace rankfit::local {

using Protocol = boost::asio::local::stream_protocol;
using Socket = Protocol::socket;

enum class FrameKind : std::uint64_t { data, failure };

struct FrameHeader {
  FrameKind kind = FrameKind::data;
  std::uint64_t length = 0;
};

/// Sends a short frame without waiting. A peer that has gone is ignored.
void post(Socket& socket, FrameKind kind, ConstBytes bytes);

/// "60 s"
std::string in_seconds(std::chrono::milliseconds time);

/// One rank's connections. They form a star: the hub has one to each other rank, and those have
/// one to the hub. The hub passes a failure on to all, and every later call repeats it.
class Connections {
 public:
  /// Stands for the hub until it has said which rank it is.
  static constexpr int unnamed = -1;

  explicit Connections(const Rendezvous& rendezvous);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int hub() const { return hub_; }
  [[nodiscard]] bool is_hub() const { return hub_ == rank_; }
  [[nodiscard]] boost::asio::io_context& context() { return context_; }

  /// The hub needs a descriptor for each rank. The limit is restored when this object ends.
  void raise_descriptor_limit();
  void add_peer(int peer, Socket socket);
  void attach_to_hub(Socket socket);
  void name_hub(int peer);

  void send(int peer, ConstBytes bytes);
  std::vector<std::byte> receive(int peer);
  /// The frame must be of just this length.
  void receive_into(int peer, Bytes bytes);

  /// Runs pending operations until none is left, the time is up, or the wait is interrupted.
  void run_for(std::chrono::milliseconds time);
  bool is_interrupted();
  [[nodiscard]] std::string interruption_message() const;
  [[noreturn]] void fail_as_interrupted();

 private:
  template <class Start>
  boost::system::error_code complete(int peer, Start start);
  void read(int peer, Bytes bytes);
  std::uint64_t read_data_header(int peer);
  [[noreturn]] void fail_for_peer(int peer, const boost::system::error_code& cause);
  [[noreturn]] void fail_all(const std::string& message, int native_code = 0);

  int rank_;
  int size_;
  int hub_;
  std::chrono::milliseconds timeout_;
  std::function<bool()> ask_interrupted_;
  bool interrupted_ = false;
  std::optional<RaisedDescriptorLimit> descriptor_limit_;
  boost::asio::io_context context_{1};
  std::map<int, Socket> sockets_;
  std::optional<std::string> failure_;
};

}  // namespace rankfit::local
