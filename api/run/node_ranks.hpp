#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <rankfit/communicator.hpp>
#include <string>

#include "core/launch/local_rank.hpp"

namespace rankfit {

struct RendezvousOptions {
  LauncherOverrides overrides;
  /// How long the first rank waits for the others to join, and then any rank for each answer.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  /// Asked about ten times a second during any wait, on the waiting thread. If it returns true, the
  /// wait ends with an Error of kind transport whose native code is EINTR. It must not throw.
  std::function<bool()> interrupted;
  /// Only ranks that give the same purpose find one another. `rankfit run` gives none.
  std::string purpose;
};

struct NodeRanks {
  Launcher launcher;
  LocalRank local;
  std::unique_ptr<Communicator> communicator;  ///< numbered by local rank
};

/// Finds this process's launcher, and waits for the job's other ranks on this node. It needs no
/// MPI. A process without a launcher is alone, and opens no socket.
NodeRanks connect_node_ranks(const RendezvousOptions& options = {});

/// Of the node's ranks that call this with the same `message`, only one runs `report`, and none
/// returns before that is done. It takes two seconds if some ranks do not call.
void report_once_per_node(const LauncherOverrides& overrides, std::string_view message,
                          const std::function<void()>& report);

}  // namespace rankfit
