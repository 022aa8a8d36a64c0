// Run on two ranks. It checks that the contenders agree, and times them unless given --check.

#include <algorithm>
#include <iostream>
#include <numeric>
#include <rankfit/collectives.hpp>
#include <rankfit/place.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "benchmarks/collectives/bare_mpi.hpp"
#include "benchmarks/support/timings.hpp"

namespace rankfit::benchmarks {
namespace {

/// Short calls are timed in batches, so that starting the other rank costs next to nothing.
struct Contender {
  std::string name;
  int batch;
  std::function<void()> call;
};

using Large = std::vector<double>;
constexpr int large_count = (64 << 20) / sizeof(double);

class Contest {
 public:
  Contest() {
    small_.fill(job_->rank() + 1);
    if (is_root()) std::iota(large_.begin(), large_.end(), 1);
  }

  [[nodiscard]] bool is_root() const { return job_->rank() == 0; }

  /// Unbound ranks leave six GPUs idle, so rankfit also decides again to try its advice.
  Placement placement(Communicator& job) const { return place(job, machine_, devices_); }
  Placement bound_placement(Communicator& job) const { return place(job, bound_, two_gpus_); }

  Small small_broadcast() {
    return broadcast(*job_, is_root() ? std::optional(small_) : std::nullopt);
  }
  std::vector<Small> small_gather() {
    auto values = gather(*job_, small_);
    return values ? std::move(*values) : std::vector<Small>();
  }

  // The root keeps its vector, and the other rank receives into a new one or into its own.
  void large_broadcast(bool reuse) {
    if (reuse) return broadcast_into(*job_, large_);
    std::optional<Large> value;
    if (is_root()) value = std::move(large_);
    large_ = broadcast(*job_, std::move(value));
  }
  void large_mpi_bcast(bool reuse) {
    Large fresh(reuse || is_root() ? 0 : large_count);
    Large& target = fresh.empty() ? large_ : fresh;
    MPI_Bcast(target.data(), large_count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    large_.swap(target);
  }

  bool agree_on_answers() {
    bool same = small_broadcast() == plain_broadcast(small_);
    same &= small_gather() == plain_gather(small_);
    for (const bool reuse : {false, true}) {
      for (const auto send : {&Contest::large_broadcast, &Contest::large_mpi_bcast}) {
        if (!is_root()) large_.assign(large_count, 0);
        (this->*send)(reuse);
        same &= large_.size() == large_count && large_[0] == 1 && large_.back() == large_count;
      }
    }
    replay_();
    const std::vector<int> ordinals = all_gather(*job_, placement(*job_).gpus.at(0).ordinal);
    same = bound_placement(*job_).findings.empty() && same;
    return same && ordinals.front() != ordinals.back();
  }

  std::vector<Contender> contenders() {
    return {{"place", 50, [this] { placement(*mpi_communicator(MPI_COMM_WORLD)); }},
            {"place, theirs", 50, [this] { replay_(); }},
            {"bound", 50, [this] { bound_placement(*mpi_communicator(MPI_COMM_WORLD)); }},
            {"bound, theirs", 50, [this] { bound_replay_(); }},
            {"broadcast", 500, [this] { small_broadcast(); }},
            {"broadcast, theirs", 500, [this] { plain_broadcast(small_); }},
            {"gather", 500, [this] { small_gather(); }},
            {"gather, theirs", 500, [this] { plain_gather(small_); }},
            {"new", 1, [this] { large_broadcast(false); }},
            {"new, theirs", 1, [this] { large_mpi_bcast(false); }},
            {"reused", 1, [this] { large_broadcast(true); }},
            {"reused, theirs", 1, [this] { large_mpi_bcast(true); }}};
  }

 private:
  std::unique_ptr<Communicator> job_ = mpi_communicator(MPI_COMM_WORLD);
  testing::FakeTopologySource machine_{testing::preset("frontier")};
  testing::FakeDeviceSource devices_{machine_.topology()};
  testing::FakeTopologySource bound_{machine_.topology(),
                                     CpuSet::parse(is_root() ? "1-7" : "9-15")};
  testing::FakeDeviceSource two_gpus_{machine_.topology(),
                                      {GpuId::parse("0000:d1:00.0"), GpuId::parse("0000:d6:00.0")}};
  Replay bound_replay_{[this](Communicator& job) { bound_placement(job); }};
  Replay replay_{[this](Communicator& job) { placement(job); }};
  Small small_{};
  Large large_ = Large(large_count);
};

constexpr int stop = -1;

/// Both ranks run a batch of the contender that rank 0 names. False if it says to stop.
bool play(const std::vector<Contender>& contenders, int index) {
  MPI_Bcast(&index, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (index == stop) return false;
  for (int call = 0; call < contenders[index].batch; ++call) contenders[index].call();
  MPI_Barrier(MPI_COMM_WORLD);
  return true;
}

void time_and_report(const std::vector<Contender>& contenders) {
  Timings timings;
  for (int index = 0; index < std::ssize(contenders); ++index) {
    timings.add(contenders[index].name, [&, index] { play(contenders, index); });
  }
  timings.run(0.03, 11);
  play(contenders, stop);

  const auto row = [&](auto report, const char* what, const char* beside, double target,
                       const std::string& name) {
    const int batch = std::ranges::find(contenders, name, &Contender::name)->batch;
    report(what, beside, target, timings.seconds(name) / batch,
           timings.seconds(name + ", theirs") / batch);
  };
  row(report_slowdown, "`place`, 2 ranks with no finding", "the same MPI calls made bare", 1.5,
      "bound");
  row(report_slowdown, "`place`, 2 unbound ranks that get advice", "the same MPI calls made bare",
      1.5, "place");
  row(report_slowdown, "checked `broadcast`, 64 MiB of doubles", "`MPI_Bcast` into a new vector",
      1.15, "new");
  row(report_slowdown, "checked `broadcast_into`, 64 MiB of doubles",
      "`MPI_Bcast` into the same vector", 1.15, "reused");
  row(report_speedup, "checked `broadcast`, 64 bytes", "the plain protocol", 3, "broadcast");
  row(report_speedup, "checked `gather`, 64 bytes", "the plain protocol", 3, "gather");
}

void run(bool only_check) {
  Contest contest;
  if (!contest.agree_on_answers()) throw std::logic_error("the contenders' answers differ");
  if (only_check) return;
  const std::vector<Contender> contenders = contest.contenders();
  if (contest.is_root()) return time_and_report(contenders);
  for (bool playing = true; playing;) playing = play(contenders, stop);
}

}  // namespace
}  // namespace rankfit::benchmarks

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    rankfit::benchmarks::run(argc > 1 && std::string_view(argv[1]) == "--check");
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
