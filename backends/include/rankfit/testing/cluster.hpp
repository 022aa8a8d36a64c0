#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <cstdint>
#include <functional>
#include <rankfit/communicator.hpp>
#include <rankfit/testing/faults.hpp>
#include <vector>

namespace rankfit::testing {

struct Progress {
  int ranks = 0;
  int finished = 0;         ///< ranks that have returned
  std::uint64_t calls = 0;  ///< Communicator calls so far, by all ranks together
};

struct ClusterOptions {
  std::uint64_t seed = 0;  ///< fixes the order in which ranks take their turns
  /// Called after every thousand turns or so, and when all ranks have returned. It must not throw.
  std::function<void(const Progress&)> progress;
  std::vector<Fault> faults;
  std::size_t stack_bytes = std::size_t{256} << 10;  ///< a rank; only what it uses takes memory
  /// Lets the ranks take turns on a few stacks, so that a large job needs less memory and far fewer
  /// addresses. No rank may then use a pointer to a local variable of another rank.
  bool share_stacks = false;
};

/// What one rank's Communicator calls cost, those on its split Communicators included.
struct Cost {
  std::uint64_t rounds = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;

  bool operator==(const Cost&) const = default;
};

/// No rank can go on. The message says who waits in what, and who has left.
class RANKFIT_API Deadlock : public Error {
 public:
  explicit Deadlock(const std::string& message) : Error(ErrorKind::transport, message) {}
};

/// A job whose ranks are fibers of the calling thread. They take turns at Communicator calls, so
/// they can share variables without locks; they also share the thread's `thread_local` variables.
class RANKFIT_API Cluster {
 public:
  /// Nodes with these numbers of ranks, filled in turn: {3, 2} has ranks 0-2 on the first.
  explicit Cluster(const std::vector<int>& ranks_of_node, ClusterOptions options = {});
  /// Ranks with the same number in `node_of_rank` share a node.
  static Cluster from_node_map(std::vector<int> node_of_rank, ClusterOptions options = {});

  [[nodiscard]] int size() const { return static_cast<int>(node_of_rank_.size()); }
  [[nodiscard]] int node_of(int rank) const { return node_of_rank_.at(rank); }

  /// Runs `program` once for each rank. Throws Deadlock if ranks are stuck, once their stacks are
  /// unwound; else the exception of the lowest rank that let one escape.
  ///
  /// Running out of memory is an Error of kind system, and so is a rank that outgrows its stack. If
  /// it runs far beyond that stack, the process crashes, as it would with a thread.
  void run(const std::function<void(Communicator&)>& program);

  /// By rank, for the last run.
  [[nodiscard]] const std::vector<Cost>& costs() const { return costs_; }

 private:
  Cluster() = default;

  std::vector<int> node_of_rank_;
  ClusterOptions options_;
  std::vector<Cost> costs_;
};

}  // namespace rankfit::testing

#endif
