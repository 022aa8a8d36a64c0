#include "backends/communicator/simulated/simulation.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <unordered_map>

#include "backends/communicator/simulated/request.hpp"
#include "backends/communicator/simulated/scheduler.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "transport/consensus.hpp"

namespace rankfit::testing {
namespace {

/// What the ranks of one Communicator share.
struct Group {
  std::vector<int> members;  ///< as ranks of the job
  std::vector<Request*> requests;
  std::size_t arrived = 0;
};

struct Membership {
  std::shared_ptr<Group> group;
  int index = 0;
};

struct RankState {
  Request request;
  const Group* waits_on = nullptr;  ///< null unless it waits in `request`
  Membership after_split;           ///< the outcome of its split_by_node
  std::exception_ptr escaped;
};

class Simulation {
 public:
  Simulation(std::span<const int> node_of_rank, const ClusterOptions& options,
             const std::function<void(Communicator&)>& program, std::span<Cost> costs)
      : node_of_rank_(node_of_rank),
        options_(options),
        program_(program),
        costs_(costs),
        ranks_(node_of_rank.size()),
        progress_{.ranks = static_cast<int>(ranks_.size())},
        scheduler_(progress_.ranks, options, [this](int rank) { run_rank(rank); }) {
    job_->members.resize(ranks_.size());
    job_->requests.resize(ranks_.size());
    std::iota(job_->members.begin(), job_->members.end(), 0);
  }

  void run();
  /// Returns once all members have made their request. A split returns the rank's new membership.
  Membership call(const Membership& membership, Request request);

 private:
  void run_rank(int rank) noexcept;
  void take_turns();
  void unwind();
  void locate_buffers(int rank);
  void complete(Group& group);
  void split(const Group& group);
  [[nodiscard]] std::string situation(const RankState& rank) const;
  [[nodiscard]] std::string describe_deadlock() const;

  std::span<const int> node_of_rank_;
  const ClusterOptions& options_;
  const std::function<void(Communicator&)>& program_;
  std::span<Cost> costs_;
  std::vector<RankState> ranks_;
  Progress progress_;
  Scheduler scheduler_;
  std::shared_ptr<Group> job_ = std::make_shared<Group>();
  bool out_of_memory_ = false;
  bool unwinding_ = false;
};

class FiberCommunicator final : public Communicator {
 public:
  FiberCommunicator(Simulation& simulation, Membership membership)
      : simulation_(simulation), membership_(std::move(membership)) {}

  [[nodiscard]] int rank() const override { return membership_.index; }
  [[nodiscard]] int size() const override {
    return static_cast<int>(membership_.group->members.size());
  }

  std::unique_ptr<Communicator> split_by_node() override {
    return std::make_unique<FiberCommunicator>(simulation_, simulation_.call(membership_, {}));
  }
  void all_reduce_min(std::span<std::uint64_t> words) override {
    simulation_.call(membership_, {.kind = Request::Kind::all_reduce_min, .words = words});
  }
  void broadcast(Bytes bytes, int root) override {
    simulation_.call(membership_,
                     {.kind = Request::Kind::broadcast, .root = root, .target = bytes});
  }
  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override {
    simulation_.call(membership_, {.kind = Request::Kind::scatter,
                                   .root = root,
                                   .target = own,
                                   .sources = {parts.begin(), parts.end()}});
  }
  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override {
    simulation_.call(membership_, {.kind = Request::Kind::gather,
                                   .root = root,
                                   .source = own,
                                   .targets = {parts.begin(), parts.end()}});
  }
  void all_gather(std::span<const Bytes> parts) override {
    simulation_.call(membership_,
                     {.kind = Request::Kind::all_gather, .targets = {parts.begin(), parts.end()}});
  }

 private:
  Simulation& simulation_;
  Membership membership_;
};

/// Without memory, exceptions come from a small reserve of the C++ runtime, which aborts when that
/// is used up. Each rank can hold one, so the job has to stop before many have run out.
void require_spare_memory() {
  constexpr std::size_t spare_bytes = std::size_t{32} << 10;
  void* const volatile spare = std::malloc(spare_bytes);  // volatile, so that the call is made
  if (spare == nullptr) throw std::bad_alloc();
  std::free(spare);
}

void Simulation::run() {
  std::string deadlock;
  try {
    take_turns();
    if (progress_.finished < progress_.ranks) deadlock = describe_deadlock();
  } catch (const std::bad_alloc&) {
    unwind();
    fail(ErrorKind::system, "out of memory while simulating {} ranks", progress_.ranks);
  }
  if (!deadlock.empty()) {
    unwind();
    throw Deadlock(deadlock);
  }
  if (options_.progress) options_.progress(progress_);
  for (const RankState& rank : ranks_) {
    if (rank.escaped) std::rethrow_exception(rank.escaped);
  }
}

void Simulation::take_turns() {
  for (unsigned turns = 1; scheduler_.take_turn(); ++turns) {
    if (out_of_memory_) throw std::bad_alloc();
    if (turns % 32 == 0) require_spare_memory();
    if (turns % 1024 == 0 && options_.progress) options_.progress(progress_);
  }
}

void Simulation::unwind() {
  unwinding_ = true;
  scheduler_.end_all();
}

void Simulation::run_rank(int rank) noexcept {
  try {
    FiberCommunicator plain(*this, {job_, rank});
    if (options_.faults.empty()) {
      program_(plain);
    } else {
      FaultyCommunicator faulty(plain, options_.faults);
      program_(faulty);
    }
  } catch (const RankLeft&) {  // NOLINT(bugprone-empty-catch)
    // The ranks that wait for this one report a deadlock.
  } catch (...) {
    if (!unwinding_) ranks_[rank].escaped = std::current_exception();
  }
  ++progress_.finished;
}

Membership Simulation::call(const Membership& membership, Request request) {
  if (unwinding_) throw RankLeft();
  Group& group = *membership.group;
  const int rank = group.members[membership.index];
  RankState& state = ranks_[rank];
  request.cost = &costs_[rank];
  ++request.cost->rounds;
  ++progress_.calls;

  state.request = std::move(request);
  state.waits_on = &group;
  group.requests[membership.index] = &state.request;
  try {
    if (++group.arrived == group.members.size() && fit_together(group.requests)) complete(group);
  } catch (const std::bad_alloc&) {
    out_of_memory_ = true;
  }
  scheduler_.wait();
  state.waits_on = nullptr;
  state.request = {};
  if (unwinding_) throw RankLeft();
  return std::move(state.after_split);
}

void Simulation::complete(Group& group) {
  if (group.requests.front()->kind == Request::Kind::split_by_node) {
    split(group);
  } else {
    for (const int member : group.members) locate_buffers(member);
    carry_out(group.requests);
  }
  group.arrived = 0;
  for (const int member : group.members) scheduler_.wake(member);
}

void Simulation::locate_buffers(int rank) {
  const auto locate = [&](auto& buffer) { buffer = scheduler_.locate(rank, buffer); };
  Request& request = ranks_[rank].request;
  locate(request.words);
  locate(request.source);
  locate(request.target);
  std::ranges::for_each(request.sources, locate);
  std::ranges::for_each(request.targets, locate);
}

void Simulation::split(const Group& group) {
  std::unordered_map<int, std::shared_ptr<Group>> parts;
  for (const int member : group.members) {
    std::shared_ptr<Group>& part = parts[node_of_rank_[member]];
    if (!part) part = std::make_shared<Group>();
    ranks_[member].after_split = {part, static_cast<int>(part->members.size())};
    part->members.push_back(member);
    part->requests.push_back(nullptr);
  }
}

std::string Simulation::situation(const RankState& rank) const {
  if (rank.escaped) return fmt::format("left by throwing: {}", detail::message_of(rank.escaped));
  if (rank.waits_on == nullptr) return "left";
  return fmt::format("waiting in {} on the {}", describe(rank.request),
                     rank.waits_on == job_.get() ? "job" : "node");
}

std::string Simulation::describe_deadlock() const {
  constexpr std::size_t most_lines = 10;
  constexpr std::size_t longest_list = 100;
  std::map<std::string, std::vector<int>> ranks_in;
  for (int rank = 0; rank < progress_.ranks; ++rank) {
    ranks_in[situation(ranks_[rank])].push_back(rank);
  }
  std::string message = "deadlock";
  std::size_t lines = 0;
  for (const auto& [words, ranks] : ranks_in) {
    if (++lines > most_lines) return message + "\n  and more";
    std::string list = number_ranges(ranks);
    if (list.size() > longest_list) list = list.substr(0, list.rfind(',', longest_list)) + ",...";
    message += fmt::format("\n  rank{} {}: {}", ranks.size() == 1 ? "" : "s", list, words);
  }
  return message;
}

}  // namespace

void run_simulation(std::span<const int> node_of_rank, const ClusterOptions& options,
                    const std::function<void(Communicator&)>& program, std::span<Cost> costs) {
  Simulation(node_of_rank, options, program, costs).run();
}

}  // namespace rankfit::testing
