#include "backends/process/farm_slots.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <vector>

#include "backends/process/ancestry.hpp"
#include "backends/process/proc_files.hpp"
#include "base/digest.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/descriptor_limit.hpp"
#include "base/posix/files.hpp"
#include "base/posix/system_failure.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// One line of the list. A lock on a descriptor would not do, since programs close descriptors and
/// their children inherit them.
struct SlotHolder {
  std::string farm;
  int slot = 0;
  int pid = 0;
  std::string start_time;
};

bool is_running(const SlotHolder& holder) {
  const std::optional<ProcessStatus> status = process_status(holder.pid);
  // /proc may hide a process that has changed its user.
  if (!status) return ::kill(holder.pid, 0) == 0 || errno == EPERM;
  return status->start_time == holder.start_time && !status->has_ended;
}

/// Process ids mean something only on one host and in one namespace.
std::string slot_list_name() {
  struct stat processes{};
  ::stat("/proc/self/ns/pid", &processes);
  return fmt::format("rankfit-farms.{}.{}", ::geteuid(),
                     hex_digest(fmt::format("{} {}", host_name(), processes.st_ino)));
}

/// Passes over names that other users hold. If the folder takes no file, errno tells why.
Descriptor open_own_file(const std::string& path) {
  constexpr int most_names = 64;
  for (int attempt = 0; attempt < most_names; ++attempt) {
    const std::string name = fmt::format("{}.{}", path, attempt);
    Descriptor file(::open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                           S_IRUSR | S_IWUSR));
    const int cause = errno;
    struct stat status{};
    if (!file && ::lstat(name.c_str(), &status) != 0) {
      errno = cause;
      return file;
    }
    if (file && ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_uid == ::geteuid() && status.st_nlink == 1) {
      return file;
    }
  }
  errno = EEXIST;
  return Descriptor();
}

/// The lock lasts until the descriptor is closed.
Descriptor lock_slot_list(const std::string& folder) {
  const std::string name = slot_list_name();
  Descriptor file = open_own_file((folder.empty() ? "/dev/shm" : folder) + '/' + name);
  if (!file && folder.empty()) file = open_own_file("/tmp/" + name);
  if (!file) {
    const int cause = errno;
    fail_to(fmt::format("keep the farm's slots in {}; RANKFIT_FARM_DIR names another folder",
                        folder.empty() ? "/dev/shm or /tmp" : in_quotes(folder)),
            cause);
  }
  if (::flock(file.get(), LOCK_EX) != 0) fail_to("lock the list of the farm's slots");
  return file;
}

/// A task that was killed while it wrote the list may have left part of a line.
std::vector<SlotHolder> running_holders(const Descriptor& list) {
  const std::optional<std::string> text = read_to_end(list.get());
  if (!text) fail_to("read the list of the farm's slots");
  std::vector<SlotHolder> holders;
  for (const std::string_view line : split(*text, '\n')) {
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() != 4) continue;
    SlotHolder holder{std::string(fields[0]), parse_integer(fields[1]).value_or(0),
                      parse_integer(fields[2]).value_or(0), std::string(fields[3])};
    if (holder.pid > 0 && is_running(holder)) holders.push_back(std::move(holder));
  }
  return holders;
}

void write_holders(const Descriptor& list, const std::vector<SlotHolder>& holders) {
  std::string text;
  for (const SlotHolder& holder : holders) {
    text += fmt::format("{} {} {} {}\n", holder.farm, holder.slot, holder.pid, holder.start_time);
  }
  ::lseek(list.get(), 0, SEEK_SET);
  write_all(list.get(), text, "the list of the farm's slots");
  if (::ftruncate(list.get(), std::ssize(text)) != 0) fail_to("write the list of the farm's slots");
}

/// Returns as soon as one of the processes ends, and now and then anyway.
void wait_for_an_end(const std::vector<int>& pids) {
  // A pid may have been reused since the list was read, and Linux has pidfd_open only from 5.3.
  constexpr int if_all_are_watched_ms = 1000;
  constexpr int otherwise_ms = 50;
  const RaisedDescriptorLimit limit(pids.size());
  std::vector<Descriptor> processes;
  std::vector<pollfd> waiting;
#ifdef SYS_pidfd_open
  for (const int pid : pids) {
    Descriptor process(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)));
    if (!process) break;
    waiting.push_back({.fd = process.get(), .events = POLLIN});
    processes.push_back(std::move(process));
  }
#endif
  ::poll(waiting.data(), waiting.size(),
         waiting.size() == pids.size() ? if_all_are_watched_ms : otherwise_ms);
}

/// Takes a slot, or else fills `in_the_way` with the processes that hold them.
std::optional<int> try_to_take_slot(const SlotRequest& request, SlotHolder own,
                                    std::vector<int>& in_the_way) {
  const Descriptor list = lock_slot_list(request.folder);
  std::vector<SlotHolder> holders = running_holders(list);
  std::set<int> taken;
  for (const SlotHolder& holder : holders) {
    if (holder.farm != own.farm) continue;
    if (holder.pid == own.pid) return holder.slot;
    taken.insert(holder.slot);
    in_the_way.push_back(holder.pid);
  }
  while (taken.contains(own.slot)) ++own.slot;
  if (own.slot >= request.slots) return std::nullopt;
  holders.push_back(own);
  write_holders(list, holders);
  return own.slot;
}

}  // namespace

int take_slot(const SlotRequest& request) {
  const std::optional<ProcessStatus> status = process_status(::getpid());
  if (!status) fail(ErrorKind::system, "a farm needs /proc, to tell which tasks have ended");
  const SlotHolder own{hex_digest(request.farm), 0, ::getpid(), status->start_time};
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    std::vector<int> in_the_way;
    if (const auto slot = try_to_take_slot(request, own, in_the_way)) return *slot;
    if (request.timeout && std::chrono::steady_clock::now() - start >= *request.timeout) {
      fail(ErrorKind::system, "none of the farm's {} became free within {} s",
           counted(request.slots, "slot"), request.timeout->count());
    }
    wait_for_an_end(in_the_way);
  }
}

}  // namespace rankfit
