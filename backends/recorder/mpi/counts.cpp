#include "backends/recorder/mpi/counts.hpp"

#include <map>
#include <vector>

#include "formats/traffic/recording.hpp"

namespace rankfit::recorder {

void Counts::add(const Volume& volume) {
  const std::lock_guard lock(mutex_);
  add_locked(volume);
}

void Counts::add_locked(const Volume& volume) {
  collective_bytes_ += volume.collective_bytes;
  for (const auto& [peer, sent, fetched] : volume.transfers) {
    if (peer < 0 || sent + fetched == 0) continue;
    Transfer& total = peers_[peer];
    total.sent += sent;
    total.fetched += fetched;
  }
}

void Counts::remember(MPI_Request request, Volume volume) {
  const std::lock_guard lock(mutex_);
  persistent_.insert_or_assign(request, std::move(volume));
}

void Counts::start(std::span<const MPI_Request> before, std::span<const MPI_Request> after) {
  const std::lock_guard lock(mutex_);
  std::vector<decltype(persistent_)::node_type> replaced;
  for (std::size_t index = 0; index < before.size(); ++index) {
    const auto found = persistent_.find(before[index]);
    if (found == persistent_.end()) continue;
    add_locked(found->second);
    if (after[index] != before[index])
      replaced.emplace_back(persistent_.extract(found)).key() = after[index];
  }
  // A new handle may be one that another request of the same call has just given up.
  for (auto& request : replaced) persistent_.insert(std::move(request));
}

void Counts::forget(MPI_Request request) {
  const std::lock_guard lock(mutex_);
  persistent_.erase(request);
}

Part Counts::part(int own_rank) const {
  const std::lock_guard lock(mutex_);
  Part part{.collective_bytes = collective_bytes_};
  const auto add_entry = [&](int from, int to, std::int64_t bytes) {
    if (bytes == 0) return;
    part.text += order::recording_entry(from, to, bytes);
    ++part.entries;
  };
  for (const auto& [peer, total] : std::map(peers_.begin(), peers_.end())) {
    add_entry(own_rank, peer, total.sent);
    add_entry(peer, own_rank, total.fetched);
  }
  return part;
}

}  // namespace rankfit::recorder
