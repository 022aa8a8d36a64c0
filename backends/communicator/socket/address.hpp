#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstddef>
#include <string>

#include "base/digest.hpp"

namespace rankfit::local {

/// A socket name in the abstract namespace, which the kernel frees however the process ends.
class Address {
 public:
  /// `attempt` counts the names that were passed over because other users hold them.
  explicit Address(std::string_view job, int attempt = 0)
      : name_(fmt::format("rankfit.{}.{}{}", ::geteuid(), hex_digest(job),
                          attempt == 0 ? "" : fmt::format(".{}", attempt))) {
    name_.copy(&address_.sun_path[1], name_.size());
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// These two return false and set errno if the call fails.
  [[nodiscard]] bool bind(int socket) const { return ::bind(socket, data(), size()) == 0; }
  [[nodiscard]] bool connect(int socket) const { return ::connect(socket, data(), size()) == 0; }

 private:
  [[nodiscard]] const sockaddr* data() const {
    return reinterpret_cast<const sockaddr*>(&address_);
  }
  [[nodiscard]] socklen_t size() const {
    return offsetof(sockaddr_un, sun_path) + 1 + name_.size();
  }

  std::string name_;
  sockaddr_un address_{.sun_family = AF_UNIX};
};

/// A socket that never blocks and that no program inherits; or -1.
inline int new_socket() { return ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }

/// A socket with an abstract name has no permissions, so each end asks the kernel who the other is.
inline bool is_same_user(int socket) {
  ucred peer{};
  socklen_t length = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
         peer.uid == ::geteuid();
}

}  // namespace rankfit::local
