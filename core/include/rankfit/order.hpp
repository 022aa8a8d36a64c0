#pragma once

// Renumbers a job's ranks so that those with heavy traffic between them are close. No process
// moves: each takes a new number, and with it the work of the rank that had that number.
//
// The functions are collective: every rank returns, or every rank throws the same CollectiveError.
// Several threads may call them at once, each with its own Communicator.

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <cstdint>
#include <memory>
#include <optional>
#include <rankfit/communicator.hpp>
#include <rankfit/sources.hpp>
#include <string>
#include <vector>

namespace rankfit {

/// A peer, and the bytes that this rank sends it. What both ends give adds up.
struct Neighbour {
  int rank = 0;
  std::int64_t bytes = 0;
};

/// All ranks pass the same options, `gpu` and `network_address` apart.
struct OrderOptions {
  bool high_effort = false;     ///< searches 10 to 50 times as long
  bool minimize_total = false;  ///< lets the bytes in and out of the busiest node rise
  bool use_gpus = true;         ///< if false, only CPUs locate a rank, and no driver is asked
  std::optional<GpuId> gpu;     ///< the GPU that this rank uses; by default what place() picks
  /// Switches and node as in SLURM_TOPOLOGY_ADDR: "spine0.leaf3.n17". The MPI entry points take
  /// that variable if this is empty.
  std::string network_address;
  /// For a grid: the bytes that a rank sends a neighbour along each axis. Equal by default.
  std::vector<std::int64_t> face_bytes;
};

/// What an order puts on the machine.
struct OrderLoad {
  double cost = 0;  ///< the sum, over pairs of ranks, of their bytes times their distance
  std::int64_t inter_node_bytes = 0;
  std::int64_t worst_node_bytes = 0;  ///< in and out of the busiest node
};

struct NewRank {
  int rank = 0;       ///< this process's new number
  int successor = 0;  ///< the old number of the process that takes over this one's old number
  OrderLoad before;
  OrderLoad after;
};

/// This process's number in the best order found for the traffic that the ranks describe.
RANKFIT_API NewRank new_rank(Communicator& job, const TopologySource& machine,
                             const DeviceSource& devices, const std::vector<Neighbour>& neighbours,
                             const OrderOptions& options = {});

/// The same for a halo exchange on a grid, numbered as by MPI_Cart_create. `periods` is empty, or
/// has a truth value for each axis. Ranks beyond a grid smaller than the job keep their numbers.
RANKFIT_API NewRank new_cart_rank(Communicator& job, const TopologySource& machine,
                                  const DeviceSource& devices, const std::vector<int>& dims,
                                  const std::vector<int>& periods,
                                  const OrderOptions& options = {});

/// The ranks of `job` under the numbers from new_rank(). The result must not outlive `job`.
RANKFIT_API std::unique_ptr<Communicator> reorder(Communicator& job, const TopologySource& machine,
                                                  const DeviceSource& devices,
                                                  const std::vector<Neighbour>& neighbours,
                                                  const OrderOptions& options = {});

/// The ranks of `job` under the numbers from new_cart_rank(). The result must not outlive `job`.
RANKFIT_API std::unique_ptr<Communicator> cart_create(Communicator& job,
                                                      const TopologySource& machine,
                                                      const DeviceSource& devices,
                                                      const std::vector<int>& dims,
                                                      const std::vector<int>& periods,
                                                      const OrderOptions& options = {});

}  // namespace rankfit

#endif
