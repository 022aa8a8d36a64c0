#include "backends/recorder/mpi/job_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <fstream>
#include <system_error>
#include <thread>

#include "formats/traffic/recording.hpp"

namespace rankfit::recorder {
namespace {

/// The size is in the name, so that the parts of a job of another size are never taken.
std::string part_path(const JobFile& job, int rank) {
  return job.parts_folder + '/' + std::to_string(rank) + "-of-" + std::to_string(job.ranks);
}

/// Others see the file only when it is complete.
template <class Fill>
void write_whole(const std::string& path, Fill fill) {
  const std::string draft = path + '.' + std::to_string(::getpid()) + ".part";
  std::ofstream file(draft);
  if (file) fill(file);
  if (file) file.close();
  if (file && ::rename(draft.c_str(), path.c_str()) == 0) return;
  const int code = errno;
  ::unlink(draft.c_str());
  throw std::system_error(code, std::generic_category(), "cannot write " + path);
}

/// Reads the counts that start a part, and leaves the file at the part's text.
bool read_counts(std::istream& file, Part& part) {
  return static_cast<bool>((file >> part.entries >> part.collective_bytes).ignore());
}

}  // namespace

void JobFile::hand_in(int rank, const Part& part) const {
  const std::string own_path = part_path(*this, rank);
  ::mkdir(parts_folder.c_str(), 0777);
  // An empty part tells rank 0 that two jobs have met here.
  const bool is_taken = ::access(own_path.c_str(), F_OK) == 0;
  write_whole(own_path, [&](std::ostream& file) {
    if (is_taken) return;
    file << std::to_string(part.entries) << ' ' << std::to_string(part.collective_bytes) << '\n'
         << part.text;
  });
}

void JobFile::write(const Part& first) const {
  using namespace std::chrono_literals;
  // MPI_Finalize has waited for all ranks, but a network file system may show their files late.
  auto patience = 5000ms;
  Part total{first.entries, first.collective_bytes};
  for (int rank = 1; rank < ranks;) {
    std::ifstream file(part_path(*this, rank));
    if (Part part; read_counts(file, part)) {
      total.entries += part.entries;
      total.collective_bytes += part.collective_bytes;
      ++rank;
    } else if (file.is_open()) {
      throw std::runtime_error("another job is recording to " + path);
    } else if (patience > 0ms) {
      patience -= 100ms;
      std::this_thread::sleep_for(100ms);
    } else {
      throw std::runtime_error("rank " + std::to_string(rank) + " left no counts in " +
                               parts_folder +
                               "; start every rank through rankfit record, and name a file in a "
                               "folder that all nodes share");
    }
  }
  write_whole(path, [&](std::ostream& output) {
    output << order::recording_header(ranks, total.entries, total.collective_bytes) << first.text;
    for (int rank = 1; rank < ranks && output; ++rank) {
      std::ifstream file(part_path(*this, rank));
      Part part;
      if (!read_counts(file, part)) output.setstate(std::ios::failbit);
      if (part.entries > 0) output << file.rdbuf();
    }
  });
}

}  // namespace rankfit::recorder
