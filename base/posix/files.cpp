#include "base/posix/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <filesystem>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/system_failure.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

[[noreturn]] void fail_to_write(std::string_view what) {
  const int code = errno;
  fail_to("write " + printable(what), code);
}

std::string read_bounded(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_to("open the file", errno, ErrorKind::input);
  auto text = read_to_end(file.get());
  if (!text && errno == EFBIG) {
    refuse("the file is past the limit of {} MiB", limits::input_bytes >> 20);
  }
  if (!text) fail_to("read the file", errno, ErrorKind::input);
  return *std::move(text);
}

}  // namespace

std::optional<std::string> read_to_end(int descriptor, std::size_t last_if_below,
                                       std::size_t limit) {
  std::string text;
  std::array<char, 4096> block;
  while (const ssize_t got = ::read(descriptor, block.data(), block.size())) {
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) return std::nullopt;
    if (text.size() + got > limit) {
      errno = EFBIG;
      return std::nullopt;
    }
    text.append(block.data(), got);
    if (static_cast<std::size_t>(got) < last_if_below) break;
  }
  return text;
}

std::string read_text_file(const std::string& path) {
  std::string text = read_bounded(path);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    refuse("the file is UTF-16; save it as UTF-8");
  }
  if (text.find('\0') != std::string::npos)
    refuse("the file is not UTF-8 text: it holds NUL bytes");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

std::string read_input_file(const std::string& path) {
  std::string text = read_text_file(path);
  if (trim(text).empty()) refuse("the file is empty");
  return text;
}

void write_all(int descriptor, std::string_view text, std::string_view what) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail_to_write(what);
    text.remove_prefix(written);
  }
}

void write_file(const std::string& path, std::string_view text) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {  // a device or a pipe must not be replaced
    const Descriptor stream(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream) fail_to_write(path);
    write_all(stream.get(), text, path);
    return;
  }
  const std::string target = exists ? std::filesystem::canonical(path).string() : path;
  const std::string draft = fmt::format("{}.{}.part", target, ::getpid());
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                               exists ? old.st_mode & 0777 : 0666));
  if (!file) fail_to_write(path);
  try {
    write_all(file.get(), text, path);
    if (::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
      fail_to_write(path);
    }
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
}

}  // namespace rankfit
