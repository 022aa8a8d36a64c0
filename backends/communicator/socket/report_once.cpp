#include "backends/communicator/socket/report_once.hpp"

#include <poll.h>

#include <chrono>
#include <thread>

#include "backends/communicator/socket/address.hpp"
#include "base/posix/descriptor.hpp"

namespace rankfit {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

bool is_readable_by(const Descriptor& socket, Deadline deadline) {
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  pollfd waiting{.fd = socket.get(), .events = POLLIN};
  return left.count() > 0 && ::poll(&waiting, 1, static_cast<int>(left.count())) > 0;
}

/// Each caller that has connected is sent one byte, which says that the report is made.
void release_callers(const Descriptor& listener, std::optional<int> callers, Deadline deadline) {
  for (int released = 1; released != callers && is_readable_by(listener, deadline); ++released) {
    const Descriptor caller(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!caller) return;
    ::send(caller.get(), "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
  }
}

bool is_released(const Descriptor& socket, Deadline deadline) {
  char byte = 0;
  return local::is_same_user(socket.get()) && is_readable_by(socket, deadline) &&
         ::recv(socket.get(), &byte, 1, 0) == 1;
}

}  // namespace

void report_once(std::string_view subject, std::optional<int> callers,
                 const std::function<void()>& report) {
  using namespace std::chrono_literals;
  const local::Address address(fmt::format("report {}", subject));
  const Deadline deadline = std::chrono::steady_clock::now() + 2s;
  while (callers != 1 && std::chrono::steady_clock::now() < deadline) {
    const Descriptor socket(local::new_socket());
    if (!socket) break;
    if (address.bind(socket.get()) && ::listen(socket.get(), SOMAXCONN) == 0) {
      report();
      release_callers(socket, callers, deadline);
      return;
    }
    if (address.connect(socket.get())) {
      if (is_released(socket, deadline)) return;
      break;
    }
    std::this_thread::sleep_for(1ms);  // The first caller is between bind() and listen().
  }
  report();
}

}  // namespace rankfit
