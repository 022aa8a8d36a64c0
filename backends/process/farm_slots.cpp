#include "backends/process/farm_slots.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "backends/process/ancestry.hpp"
#include "backends/process/proc_files.hpp"
#include "backends/topology_source/sysfs/tree.hpp"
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

using Clock = std::chrono::steady_clock;

struct SlotList {
  Descriptor file;
  std::string folder;
};

/// The lock lasts until the descriptor is closed. There is no list if `deadline` passes first.
std::optional<SlotList> lock_slot_list(const std::string& folder,
                                       std::optional<Clock::time_point> deadline) {
  const std::string name = slot_list_name();
  const std::string first_choice = folder.empty() ? "/dev/shm" : folder;
  SlotList list{open_own_file(first_choice + '/' + name), first_choice};
  if (!list.file && folder.empty()) list = {open_own_file("/tmp/" + name), "/tmp"};
  if (!list.file) {
    const int cause = errno;
    fail_to(fmt::format("keep the farm's slots in {}; RANKFIT_FARM_DIR names another folder",
                        folder.empty() ? "/dev/shm or /tmp" : in_quotes(folder)),
            cause);
  }
  while (::flock(list.file.get(), deadline ? LOCK_EX | LOCK_NB : LOCK_EX) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) fail_to("lock the list of the farm's slots");
    if (deadline && Clock::now() >= *deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return list;
}

// The list may be removed while tasks run, as systemd does at logout. So a task also carries a
// mark, which survives exec, closed descriptors and a new environment. It is the soft limit on file
// locks, which Linux has not enforced since version 2.4.25. The task's children inherit it, but it
// names the task itself.
constexpr rlim_t slot_bits = 0xfffff;

rlim_t mark_of(const SlotHolder& holder) {
  constexpr rlim_t far_above_any_real_limit = rlim_t{1} << 62;
  const rlim_t name =
      digest(fmt::format("{} {} {}", holder.farm, holder.pid, holder.start_time)) >> 2;
  return far_above_any_real_limit | (name & ~slot_bits) | static_cast<rlim_t>(holder.slot);
}

/// It returns the limit that was replaced.
rlim_t set_mark(rlim_t mark) {
  rlimit limit{};
  ::getrlimit(RLIMIT_LOCKS, &limit);
  const rlim_t before = std::exchange(limit.rlim_cur, mark);
  ::setrlimit(RLIMIT_LOCKS, &limit);
  return before;
}

std::vector<SlotHolder> marked_holders(const std::string& farm) {
  std::vector<SlotHolder> holders;
  for (const int pid : sysfs::Tree().numbered("proc", "")) {
    rlimit limit{};
    if (::prlimit(pid, RLIMIT_LOCKS, nullptr, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
      continue;
    const std::optional<ProcessStatus> status = process_status(pid);
    if (!status || status->has_ended) continue;
    SlotHolder holder{farm, static_cast<int>(limit.rlim_cur & slot_bits), pid, status->start_time};
    if (mark_of(holder) == limit.rlim_cur) holders.push_back(std::move(holder));
  }
  return holders;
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

void write_holders(const SlotList& list, const std::vector<SlotHolder>& holders) {
  std::string text;
  for (const SlotHolder& holder : holders) {
    text += fmt::format("{} {} {} {}\n", holder.farm, holder.slot, holder.pid, holder.start_time);
  }
  const int file = list.file.get();
  ::lseek(file, 0, SEEK_SET);
  const std::string what =
      fmt::format("the farm's slots in {}, for which RANKFIT_FARM_DIR names another folder",
                  in_quotes(list.folder));
  write_all(file, text, what);
  if (::ftruncate(file, std::ssize(text)) != 0) fail_to("write " + what);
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
std::optional<int> try_to_take_slot(const SlotList& list, int slots, SlotHolder own,
                                    std::vector<int>& in_the_way) {
  std::vector<SlotHolder> holders = running_holders(list.file);
  // A list that has any of the farm's tasks has them all.
  if (std::ranges::count(holders, own.farm, &SlotHolder::farm) == 0) {
    for (SlotHolder& holder : marked_holders(own.farm)) holders.push_back(std::move(holder));
  }
  std::set<int> taken;
  for (const SlotHolder& holder : holders) {
    if (holder.farm != own.farm) continue;
    if (holder.pid == own.pid) return holder.slot;
    taken.insert(holder.slot);
    in_the_way.push_back(holder.pid);
  }
  while (taken.contains(own.slot)) ++own.slot;
  if (own.slot >= slots) return std::nullopt;
  holders.push_back(own);
  write_holders(list, holders);

  // Whoever makes a new list after this check will see the mark.
  const rlim_t before = set_mark(mark_of(own));
  if (struct stat status{}; ::fstat(list.file.get(), &status) != 0 || status.st_nlink > 0)
    return own.slot;
  set_mark(before);
  in_the_way.clear();
  return std::nullopt;
}

}  // namespace

int take_farm_slot(const FarmSlotRequest& request) {
  const std::optional<ProcessStatus> status = process_status(::getpid());
  if (!status) fail(ErrorKind::system, "a farm needs /proc, to tell which tasks have ended");
  const SlotHolder own{hex_digest(request.farm), 0, ::getpid(), status->start_time};
  std::optional<Clock::time_point> deadline;
  if (request.timeout) deadline = Clock::now() + *request.timeout;
  const auto seconds = request.timeout.value_or(std::chrono::seconds()).count();
  while (true) {
    std::vector<int> in_the_way;
    {
      const std::optional<SlotList> list = lock_slot_list(request.folder, deadline);
      if (!list)
        fail(ErrorKind::system, "another process kept the list of the farm's slots locked for {} s",
             seconds);
      if (const auto slot = try_to_take_slot(*list, request.slots, own, in_the_way)) return *slot;
    }
    if (deadline && Clock::now() >= *deadline) {
      fail(ErrorKind::system, "none of the farm's {} became free within {} s",
           counted(request.slots, "slot"), seconds);
    }
    if (!in_the_way.empty()) wait_for_an_end(in_the_way);
  }
}

}  // namespace rankfit
