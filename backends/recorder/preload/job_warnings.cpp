#include "backends/recorder/preload/job_warnings.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "backends/recorder/warn.hpp"
#include "core/launch/record_variables.hpp"

namespace rankfit::recorder {
namespace {

/// These hold process ids, because a forked child inherits them.
pid_t first_process = 0;
std::atomic<pid_t> owes_finalize = 0;

/// A copy, as the program may change its environment. It is null outside the first rank.
const char* parts_folder = nullptr;

/// Many programs close their standard error as they exit.
struct {
  int descriptor = -1;
  struct stat file{};

  /// The program may have closed the copy too, and opened a file of its own under that number.
  [[nodiscard]] bool is_open() const {
    struct stat now{};
    return ::fstat(descriptor, &now) == 0 && now.st_dev == file.st_dev && now.st_ino == file.st_ino;
  }
} error_copy;

void warn_at_exit() {
  const pid_t self = ::getpid();
  const char* cause = nullptr;
  if (self == owes_finalize) cause = "ended without MPI_Finalize";
  if (self == first_process && claim_warnings())
    cause = "never called the MPI_Init of a shared MPI library";
  if (cause == nullptr) return;
  warn(error_copy.is_open() ? error_copy.descriptor : STDERR_FILENO,
       "no traffic was recorded: '%s' %s", program_invocation_short_name, cause);
}

[[gnu::constructor]] void watch_first_rank() {
  const char* const first = std::getenv(record_variables::first_process);
  const char* const parts = std::getenv(record_variables::parts);
  if (first == nullptr || parts == nullptr) return;
  parts_folder = ::strdup(parts);
  // This runs after the destructors of all libraries, one of which may call MPI_Finalize.
  ::on_exit([](int, void*) { warn_at_exit(); }, nullptr);
  if (std::strtol(first, nullptr, 10) != ::getpid()) return;
  first_process = ::getpid();
  constexpr int above_usual_descriptors = 200;
  error_copy.descriptor = ::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, above_usual_descriptors);
  ::fstat(error_copy.descriptor, &error_copy.file);
  // A daemon that held the copy would keep the launcher waiting for the end of the output.
  ::pthread_atfork(nullptr, nullptr, [] {
    if (error_copy.is_open()) ::close(error_copy.descriptor);
  });
}

}  // namespace

bool claim_warnings() { return parts_folder != nullptr && ::rmdir(parts_folder) == 0; }

void expect_finalize(bool is_expected) { owes_finalize = is_expected ? ::getpid() : 0; }

}  // namespace rankfit::recorder

/// Some shells end by this call, which runs no handlers.
extern "C" [[gnu::visibility("default")]] void _exit(int status) {
  rankfit::recorder::warn_at_exit();
  std::_Exit(status);
}
