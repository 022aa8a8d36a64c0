#include "backends/process/meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>
#include <rankfit/apply.hpp>
#include <rankfit/error.hpp>
#include <thread>

#include "backends/device_source/live/gpu_copier.hpp"
#include "backends/process/affinity.hpp"
#include "backends/topology_source/sysfs/cgroup.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

using WallClock = std::chrono::system_clock;

/// The same on all the ranks of a node, so that they load it at once. The bindings take turns, and
/// so whatever else the node does slows both alike.
struct Timetable {
  static constexpr int rounds = 9;
  static constexpr std::chrono::milliseconds window{100};
  static constexpr std::chrono::milliseconds gap{15};

  WallClock::time_point start;
  int probes = 1;

  [[nodiscard]] WallClock::time_point start_of(int round, Probe probe, BindingIndex binding) const {
    const int slot = (round * probes + static_cast<int>(probe)) * 2 + static_cast<int>(binding);
    return start + slot * (window + gap);
  }
};

float gigabytes_a_second(std::size_t bytes, WallClock::duration time) {
  return static_cast<float>(static_cast<double>(bytes) / 1e9 /
                            std::max(1e-6, std::chrono::duration<double>(time).count()));
}

/// One thread of one binding.
class Worker {
 public:
  /// The first thread of a binding also drives its GPUs.
  Worker(const Trial& trial, BindingIndex binding, std::size_t thread, TrialSizes sizes)
      : trial_(trial), binding_(binding), thread_(thread), sizes_(sizes) {}

  void run(std::promise<void> ready, const std::shared_future<Timetable>& start) {
    const bool is_bound = attempt("nothing is measured", [&] { bind(); });
    if (is_bound)
      attempt("memory is not measured", [&] { buffer_.assign(sizes_.for_each_thread, 1); });
    std::deque<GpuCopier> gpus;
    if (is_bound && thread_ == 0 && !attempt(no_copies, [&] { open(gpus); })) gpus.clear();
    ready.set_value();
    attempt("nothing is measured", [&] { follow(start.get(), gpus); });
  }

  std::array<Rounds, all_probes.size()> rates;
  std::vector<std::string> notes;

 private:
  static constexpr std::string_view no_copies = "copies to and from their GPU are not measured";

  template <class Step>
  bool attempt(std::string_view loss, Step step) try {
    step();
    return true;
  } catch (const std::bad_alloc&) {
    notes.push_back(fmt::format("{}: out of memory", loss));
    return false;
  } catch (const std::exception& error) {
    notes.push_back(fmt::format("{}: {}", loss, error.what()));
    return false;
  }

  void bind() const {
    const TrialBinding& binding = trial_.bindings[binding_];
    set_thread_affinity(0, binding.threads[thread_]);
    if (binding.drops_memory_policy) linux_binder()->set_memory({});
  }

  void open(std::deque<GpuCopier>& gpus) const {
    if (sizes_.for_each_gpu == 0) return;
    for (const int ordinal : trial_.bindings[binding_].ordinals) {
      // The first copies also wake a link that has slowed down for being idle.
      gpus.emplace_back(trial_.vendor, ordinal, sizes_.for_each_gpu).copy(true);
      gpus.back().copy(false);
    }
  }

  void follow(const Timetable& times, std::deque<GpuCopier>& gpus) {
    for (int round = 0; round < Timetable::rounds; ++round) {
      if (!buffer_.empty())
        rates[0].push_back(copy_memory(times.start_of(round, Probe::memory, binding_)));
      for (const Probe probe : {Probe::to_gpu, Probe::from_gpu}) {
        const auto copy = [&] {
          rates.at(static_cast<std::size_t>(probe))
              .push_back(copy_with(gpus, probe, times.start_of(round, probe, binding_)));
        };
        if (!gpus.empty() && !attempt(no_copies, copy)) gpus.clear();
      }
    }
  }

  /// Counts what is read and what is written, as STREAM does.
  float copy_memory(WallClock::time_point start) {
    constexpr std::size_t block = 1 << 20;
    const std::size_t half = buffer_.size() / 2;
    std::this_thread::sleep_until(start);
    std::size_t bytes = 0;
    WallClock::duration time{};
    do {
      std::memcpy(buffer_.data() + half + next_block_, buffer_.data() + next_block_, block);
      next_block_ = (next_block_ + block) % half;
      bytes += 2 * block;
    } while ((time = WallClock::now() - start) < Timetable::window);
    return gigabytes_a_second(bytes, time);
  }

  /// The GPUs take turns, and the slowest counts.
  [[nodiscard]] float copy_with(const std::deque<GpuCopier>& gpus, Probe probe,
                                WallClock::time_point start) const {
    std::this_thread::sleep_until(start);
    std::vector<WallClock::duration> times(gpus.size());
    std::size_t bytes = 0;
    WallClock::time_point last = start;
    do {
      for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
        gpus[gpu].copy(probe == Probe::to_gpu);
        const WallClock::time_point now = WallClock::now();
        times[gpu] += now - std::exchange(last, now);
      }
      bytes += sizes_.for_each_gpu;
    } while (last - start < Timetable::window);
    return gigabytes_a_second(bytes, std::ranges::max(times));
  }

  const Trial& trial_;
  BindingIndex binding_;
  std::size_t thread_;
  TrialSizes sizes_;
  std::vector<char> buffer_;
  std::size_t next_block_ = 0;
};

/// The sum over the threads that take part; nothing unless all of them finished.
Rounds total_of(const std::deque<Worker>& workers, Probe probe) {
  Rounds total(workers.empty() ? 0 : Timetable::rounds, 0);
  for (const Worker& worker : workers) {
    const Rounds& own = worker.rates.at(static_cast<std::size_t>(probe));
    if (own.size() != total.size()) return {};
    std::ranges::transform(total, own, total.begin(), std::plus());
    if (probe != Probe::memory) break;
  }
  return total;
}

/// Returns why not all the threads could be started, or "".
std::string run_workers(const Trial& trial, TrialSizes sizes, const StartTogether& start_together,
                        std::array<std::deque<Worker>, 2>& workers) {
  std::string failure;
  std::vector<std::future<void>> threads;  // each waits for its thread as it goes
  std::vector<std::future<void>> ready;
  std::promise<Timetable> start;  // it goes first, which releases the threads after a failure
  const std::shared_future<Timetable> times = start.get_future();
  try {
    for (const BindingIndex binding : {as_bound, as_planned}) {
      for (std::size_t thread = 0; thread < trial.bindings[binding].threads.size(); ++thread) {
        std::promise<void> prepared;
        ready.push_back(prepared.get_future());
        Worker& worker = workers[binding].emplace_back(trial, binding, thread, sizes);
        threads.push_back(
            std::async(std::launch::async, &Worker::run, &worker, std::move(prepared), times));
      }
    }
  } catch (const std::system_error& error) {
    failure = error.what();
  }
  for (std::size_t thread = 0; thread < threads.size(); ++thread) ready[thread].wait();
  const Timetable timetable{start_together(), trial.probes_gpus ? int{all_probes.size()} : 1};
  start.set_value(timetable);
  std::this_thread::sleep_until(timetable.start_of(Timetable::rounds, Probe::memory, as_bound));
  return failure;
}

}  // namespace

std::size_t free_memory() {
  const sysfs::Tree root;
  const std::string machine = root.text("proc/meminfo").value_or("");
  const auto kibibytes =
      parse_integer<std::size_t>(split(sysfs::field(machine, "MemAvailable:"), ' ').front());
  constexpr std::size_t unlimited = SIZE_MAX;
  return std::min({kibibytes ? *kibibytes << 10 : unlimited,
                   sysfs::cgroup_free_memory(root).value_or(unlimited),
                   slurm::memory_bytes(process_environment()).value_or(unlimited)});
}

RankMeasurement measure_rank(const Trial& trial, std::size_t free_bytes,
                             const StartTogether& start_together) {
  const TrialSizes sizes = sizes_for(trial, free_bytes);
  std::array<std::deque<Worker>, 2> workers;
  const std::string failure = run_workers(trial, sizes, start_together, workers);
  if (!failure.empty())
    return {.notes = {"nothing is measured: cannot start a thread: " + failure}};

  RankMeasurement measured;
  if (sizes.is_cut_short) {
    measured.notes.emplace_back(
        sizes.for_each_thread == 0
            ? "memory is not measured: the job has too little of it free"
            : "the job has little memory free, so the buffers are small and caches may flatter");
  }
  for (const BindingIndex binding : {as_bound, as_planned}) {
    for (const Probe probe : all_probes)
      measured.rates.at(static_cast<std::size_t>(probe))[binding] =
          total_of(workers[binding], probe);
    for (const Worker& worker : workers[binding])
      measured.notes.insert(measured.notes.end(), worker.notes.begin(), worker.notes.end());
  }
  return measured;
}

}  // namespace rankfit
