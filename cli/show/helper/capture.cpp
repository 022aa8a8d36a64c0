#include "cli/show/helper/capture.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/posix/system_failure.hpp"

namespace rankfit::cli {
namespace {

int checked(int result) {
  if (result >= 0) return result;
  fail_to("capture the output of MPI");
}

std::string take_text(int file) {
  std::string text(std::max<off_t>(0, ::lseek(file, 0, SEEK_END)), '\0');
  text.resize(std::max<ssize_t>(0, ::pread(file, text.data(), text.size(), 0)));
  checked(::ftruncate(file, 0));
  ::lseek(file, 0, SEEK_SET);
  return text;
}

[[noreturn]] void print_if_parent_dies(int parent_pipe, int file) noexcept {
  // A launcher that ends the job signals the whole process group.
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGINT, SIG_IGN);
  char nothing = 0;
  while (::read(parent_pipe, &nothing, 1) < 0 && errno == EINTR) {
  }
  try {
    write_all(STDERR_FILENO, take_text(file), "the output of MPI");
  } catch (const std::exception&) {
    ::_exit(1);
  }
  ::_exit(0);
}

}  // namespace

OutputCapture::OutputCapture() : text_(checked(::memfd_create("captured", MFD_CLOEXEC))) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC));
  const Descriptor listening(ends[0]);
  parent_pipe_ = Descriptor(ends[1]);
  child_ = checked(::fork());
  if (child_ == 0) {
    ::close(ends[1]);
    print_if_parent_dies(ends[0], text_.get());
  }
}

OutputCapture::~OutputCapture() {
  ::kill(child_, SIGKILL);
  ::waitpid(child_, nullptr, 0);
}

std::string OutputCapture::capture(int descriptor, const std::function<void()>& work) {
  const Descriptor original(checked(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
  const auto point_at = [&](const Descriptor& target) {
    std::fflush(nullptr);
    checked(::dup2(target.get(), descriptor));
  };
  point_at(text_);
  work();
  point_at(original);
  return take_text(text_.get());
}

}  // namespace rankfit::cli
