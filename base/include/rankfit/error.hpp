#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <rankfit/export.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace rankfit {

/// The numbers travel between ranks and through the C API: add kinds at the end only.
enum class ErrorKind {
  other = 1,     ///< an exception that is not rankfit's
  input,         ///< a file, option or variable is malformed, or asks for what cannot be
  topology,      ///< the machine could not be read
  device,        ///< a GPU driver failed, or a required GPU is missing
  system,        ///< a system call failed
  not_built_in,  ///< this build lacks the backend that was asked for
  preflight,     ///< the ranks disagree about a collective, or an argument has the wrong shape
  wire,          ///< a value could not be encoded or decoded
  protocol,      ///< a frame has the wrong kind, version or length
  transport,     ///< the Communicator itself failed, or a rank never came
};

RANKFIT_API std::string_view to_string(ErrorKind kind);

/// Every failure that rankfit reports is an Error.
class RANKFIT_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, int native_code = 0);

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  /// The errno, CUresult or MPI code behind the failure, or 0.
  [[nodiscard]] int native_code() const noexcept { return native_code_; }

 private:
  ErrorKind kind_;
  int native_code_;
};

}  // namespace rankfit

#endif
