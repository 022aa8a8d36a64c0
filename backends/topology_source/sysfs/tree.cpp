#include "backends/topology_source/sysfs/tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {

Tree::Tree(const std::string& root, Recording* recording) : root_(AT_FDCWD), recording_(recording) {
  if (root == "/") return;
  root_ = Descriptor(::open(root.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!root_) refuse("cannot open the folder: {}", std::generic_category().message(errno));
}

std::string Tree::from_root(const std::string& path) const { return root_ ? path : '/' + path; }

Descriptor Tree::open(const std::string& path, int flags) const {
  // O_NONBLOCK: a pipe in a saved tree must not hang the reader.
  flags |= O_RDONLY | O_CLOEXEC | O_NONBLOCK;
  // Most files are in this folder, and each step of a path in sysfs takes a lock.
  constexpr std::string_view cpus = "sys/devices/system/cpu/";
  if (!path.starts_with(cpus))
    return Descriptor(::openat(root_.get(), from_root(path).c_str(), flags));
  if (!cpus_) {
    cpus_ =
        Descriptor(::openat(root_.get(), from_root(std::string(cpus)).c_str(), O_PATH | O_CLOEXEC));
  }
  return Descriptor(::openat(cpus_.get(), &path[cpus.size()], flags));
}

std::optional<std::string> Tree::text(const std::string& path) const {
  const Descriptor file = open(path, 0);
  if (!file) return std::nullopt;
  // A short attribute of sysfs comes in one read, but /proc may stop at any line.
  constexpr std::size_t half_a_page = 2048;
  const auto bytes = read_to_end(file.get(), path.starts_with("sys/") ? half_a_page : 0);
  if (!bytes && errno == EFBIG) {
    refuse("{} is past the limit of {} MiB", printable(path), limits::input_bytes >> 20);
  }
  if (!bytes) return std::nullopt;
  // Some kernels pad with NUL.
  std::string text(trim(std::string_view(*bytes).substr(0, bytes->find('\0'))));
  if (recording_ != nullptr) recording_->files[path] = text;
  return text;
}

std::optional<int> Tree::number(const std::string& path) const {
  return parse_integer(text(path).value_or(""));
}

std::optional<CpuSet> Tree::cpu_list(const std::string& path) const {
  const auto list = text(path);
  if (!list) return std::nullopt;
  return in_context(path, [&] { return CpuSet::parse(*list); });
}

std::optional<CpuSet> Tree::cpu_mask(const std::string& path) const {
  const auto mask = text(path);
  if (!mask || mask->empty()) return std::nullopt;
  return in_context(path, [&] { return CpuSet::parse_mask(*mask); });
}

bool Tree::may_use(const std::string& path) const {
  struct stat status{};
  const std::string file = from_root(path);
  if (::fstatat(root_.get(), file.c_str(), &status, 0) != 0) return false;
  if (S_ISCHR(status.st_mode) && ::faccessat(root_.get(), file.c_str(), R_OK | W_OK, 0) != 0)
    return false;
  if (recording_ != nullptr) recording_->entries.insert(path);
  return true;
}

std::optional<std::string> Tree::link(const std::string& path) const {
  std::array<char, PATH_MAX> block;
  const ssize_t size =
      ::readlinkat(root_.get(), from_root(path).c_str(), block.data(), block.size());
  if (size <= 0) return std::nullopt;
  std::string target(block.data(), size);
  while (target.size() > 1 && target.ends_with('/')) target.pop_back();
  if (recording_ != nullptr) recording_->links[path] = target;
  return target;
}

std::vector<std::string> Tree::list(const std::string& folder) const {
  const Descriptor directory = open(folder, O_DIRECTORY);
  std::vector<std::string> names;
  alignas(dirent64) std::array<char, 4096> block;
  while (directory) {
    const ssize_t got = ::syscall(SYS_getdents64, directory.get(), block.data(), block.size());
    if (got <= 0) break;
    for (ssize_t at = 0; at < got;) {
      const auto* entry = reinterpret_cast<const dirent64*>(block.data() + at);
      if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
      at += entry->d_reclen;
    }
  }
  return names;
}

std::vector<std::string> Tree::names(const std::string& folder) const {
  std::vector<std::string> names = list(folder);
  std::ranges::sort(names);
  if (recording_ != nullptr) {
    for (const std::string& name : names) {
      recording_->entries.insert(fmt::format("{}/{}", folder, name));
    }
  }
  return names;
}

std::vector<int> Tree::numbered(const std::string& folder, std::string_view prefix) const {
  std::vector<int> numbers;
  for (const std::string_view name : list(folder)) {
    if (!name.starts_with(prefix)) continue;
    const auto number = parse_integer(name.substr(prefix.size()));
    if (!number || *number < 0) continue;
    numbers.push_back(*number);
    if (recording_ != nullptr) recording_->entries.insert(fmt::format("{}/{}", folder, name));
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::string_view field(std::string_view text, std::string_view key) {
  for (std::size_t at = text.find(key); at != text.npos; at = text.find(key, at + 1)) {
    const std::string_view rest = text.substr(at + key.size());
    if ((at == 0 || text[at - 1] == '\n') && (rest.starts_with(' ') || rest.starts_with('\t'))) {
      return trim(rest.substr(0, rest.find('\n')));
    }
  }
  return {};
}

}  // namespace rankfit::sysfs
