// Run on two ranks. It checks that the contenders agree, and times them unless given --check.

#include <benchmark/benchmark.h>

#include <iostream>
#include <numeric>
#include <rankfit/collectives.hpp>
#include <rankfit/place.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "benchmarks/collectives/bare_mpi.hpp"

namespace rankfit::benchmarks {
namespace {

using Large = std::vector<double>;
constexpr int large_count = (64 << 20) / sizeof(double);

class Contenders {
 public:
  Contenders() {
    small_.fill(job_->rank() + 1);
    if (is_root()) std::iota(large_.begin(), large_.end(), 1);
  }

  [[nodiscard]] bool is_root() const { return job_->rank() == 0; }

  Placement placement(Communicator& job) const { return place(job, machine_, devices_); }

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
      for (const auto send : {&Contenders::large_broadcast, &Contenders::large_mpi_bcast}) {
        if (!is_root()) large_.assign(large_count, 0);
        (this->*send)(reuse);
        same &= large_.size() == large_count && large_[0] == 1 && large_.back() == large_count;
      }
    }
    replay_();
    const std::vector<int> ordinals = all_gather(*job_, placement(*job_).gpus.at(0).ordinal);
    return same && ordinals.front() != ordinals.back();
  }

  /// The contenders take turns, so that a busy moment of the machine hits them alike.
  void enrol_one_round() {
    enrol("place", 200, [this] { placement(*mpi_communicator(MPI_COMM_WORLD)); });
    enrol("place_bare", 200, [this] { replay_(); });
    enrol("broadcast_small", 2000, [this] { small_broadcast(); });
    enrol("broadcast_small_plain", 2000, [this] { plain_broadcast(small_); });
    enrol("gather_small", 2000, [this] { small_gather(); });
    enrol("gather_small_plain", 2000, [this] { plain_gather(small_); });
    enrol("broadcast_large", 1, [this] { large_broadcast(false); });
    enrol("broadcast_large_mpi", 1, [this] { large_mpi_bcast(false); });
    enrol("broadcast_into_large", 1, [this] { large_broadcast(true); });
    enrol("broadcast_into_large_mpi", 1, [this] { large_mpi_bcast(true); });
  }

 private:
  /// The count is fixed because both ranks must make the same calls.
  static void enrol(const char* name, int iterations, std::function<void()> work) {
    benchmark::RegisterBenchmark(name, [work = std::move(work)](benchmark::State& state) {
      MPI_Barrier(MPI_COMM_WORLD);
      while (state.KeepRunningBatch(state.max_iterations)) {
        for (auto left = state.max_iterations; left > 0; --left) work();
        MPI_Barrier(MPI_COMM_WORLD);
      }
    })->Iterations(iterations);
  }

  std::unique_ptr<Communicator> job_ = mpi_communicator(MPI_COMM_WORLD);
  testing::FakeTopologySource machine_{testing::preset("frontier")};
  testing::FakeDeviceSource devices_{machine_.topology()};
  Replay replay_{[this](Communicator& job) { placement(job); }};
  Small small_{};
  Large large_ = Large(large_count);
};

class Silence : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void run(int argc, char** argv) {
  constexpr int rounds = 11;
  Contenders contenders;
  if (!contenders.agree_on_answers()) throw std::logic_error("the contenders' answers differ");
  if (argc > 1 && std::string_view(argv[1]) == "--check") return;
  benchmark::Initialize(&argc, argv);
  for (int round = 0; round < rounds; ++round) contenders.enrol_one_round();
  Silence silence;
  benchmark::RunSpecifiedBenchmarks(contenders.is_root() ? nullptr : &silence);
}

}  // namespace
}  // namespace rankfit::benchmarks

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    rankfit::benchmarks::run(argc, argv);
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
