#include "backends/communicator/folder/shared_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <thread>

#include "base/digest.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/files.hpp"
#include "base/posix/system_failure.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

using FileTime = std::filesystem::file_time_type;

std::string entry_name(int rank, int speaks_for) { return fmt::format("{}+{}", rank, speaks_for); }

/// How many ranks each entry speaks for, by its own rank. NFS may answer a question about one file
/// from its cache for a minute, but it checks a folder when that is opened.
std::map<int, int> entries_in(const std::string& folder, std::optional<FileTime> since = {}) {
  std::map<int, int> entries;
  std::error_code gone;
  for (std::filesystem::directory_iterator file(folder, gone), end; file != end;
       file.increment(gone)) {
    const std::string name = file->path().filename();
    const std::vector<std::string_view> parts = split(name, '+');
    if (parts.size() == 2 && parse_integer(parts[0]) && parse_integer(parts[1]) &&
        (!since || file->last_write_time(gone) >= *since))
      entries[*parse_integer(parts[0])] = *parse_integer(parts[1]);
  }
  return entries;
}

template <class Test>
bool comes_true(std::chrono::seconds timeout, Test test) {
  const auto start = std::chrono::steady_clock::now();
  while (!test()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > timeout) return false;
    // Thousands of nodes must not keep the file server busy.
    std::this_thread::sleep_for(std::chrono::milliseconds(20) + waited / 4);
  }
  return true;
}

[[noreturn]] void fail_to_meet(const FolderMeeting& meeting, std::string_view what) {
  fail(ErrorKind::transport,
       "{} within {} s; without MPI the nodes meet in {}, so name a folder that all of them share "
       "with --shared-folder",
       what, meeting.timeout.count(), printable(meeting.parent));
}

/// A launch that was killed leaves its entries behind, so only those count that were touched after
/// rank 0 arrived.
std::vector<std::string> collect_entries(const FolderMeeting& meeting, const std::string& folder,
                                         FileTime arrival) {
  std::map<int, int> entries;
  long answered = 0;
  const bool is_complete = comes_true(meeting.timeout, [&] {
    answered = 0;
    for (const auto& [rank, count] : entries = entries_in(folder, arrival)) answered += count;
    return answered >= meeting.size;
  });
  std::vector<std::string> gathered;
  for (const auto& [rank, count] : entries) {
    const std::string path = folder + '/' + entry_name(rank, count);
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::optional<std::string> entry = file ? read_to_end(file.get()) : std::nullopt;
    if (!entry) fail_to("read " + printable(path));
    gathered.push_back(*std::move(entry));
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  if (!is_complete)
    fail_to_meet(meeting, fmt::format("only {} of {} ranks answered", answered, meeting.size));
  return gathered;
}

}  // namespace

std::optional<std::vector<std::string>> gather_in_folder(const FolderMeeting& meeting,
                                                         const std::string& own) {
  if (meeting.speaks_for >= meeting.size) return std::vector{own};
  const std::string folder =
      fmt::format("{}/.rankfit-{}-{}", meeting.parent, ::getuid(), hex_digest(meeting.launch));
  if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    const int code = errno;
    fail_to(fmt::format("let the nodes meet in {}, for which --shared-folder can name another",
                        printable(meeting.parent)),
            code);
  }
  const std::string path = folder + '/' + entry_name(meeting.rank, meeting.speaks_for);
  write_file(path, own);
  if (meeting.rank == 0)
    return collect_entries(meeting, folder, std::filesystem::last_write_time(path));
  // A second more lets rank 0 be the one to say what went wrong.
  if (comes_true(meeting.timeout + std::chrono::seconds(1), [&] {
        ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
        return !entries_in(folder).contains(meeting.rank);
      }))
    return std::nullopt;
  ::unlink(path.c_str());
  ::rmdir(folder.c_str());
  fail_to_meet(meeting, "rank 0 did not answer");
}

}  // namespace rankfit
