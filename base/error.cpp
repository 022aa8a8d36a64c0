#include <rankfit/error.hpp>

namespace rankfit {

std::string_view to_string(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::input:
      return "input";
    case ErrorKind::topology:
      return "topology";
    case ErrorKind::device:
      return "device";
    case ErrorKind::system:
      return "system";
    case ErrorKind::not_built_in:
      return "not built in";
    case ErrorKind::preflight:
      return "preflight";
    case ErrorKind::wire:
      return "wire";
    case ErrorKind::protocol:
      return "protocol";
    case ErrorKind::transport:
      return "transport";
    case ErrorKind::other:
      break;
  }
  return "other";
}

Error::Error(ErrorKind kind, const std::string& message, int native_code)
    : std::runtime_error(message), kind_(kind), native_code_(native_code) {}

}  // namespace rankfit
