#pragma once

#include <functional>
#include <memory>
#include <rankfit/communicator.hpp>
#include <string>

#include "core/launch/local_rank.hpp"
#include "core/options/options.hpp"

namespace rankfit {

/// Waits for the other ranks that this process's `launcher` started on this node. It needs no
/// MPI. A process without a launcher is alone, and opens no socket.
///
/// Only ranks that give the same `purpose` find one another; `rankfit run` gives none.
/// `interrupted` is asked about ten times a second during any wait, on the waiting thread. If it
/// returns true, the wait ends with an Error of kind transport whose native code is EINTR. It must
/// not throw.
NodeRanks connect_node_ranks(Launcher launcher, const Options& options,
                             std::string_view purpose = {},
                             const std::function<bool()>& interrupted = {});

/// Of the node's ranks that call this with the same `message`, only one runs `report`, and none
/// returns before that is done. It takes two seconds if some ranks do not call.
void report_once_per_node(const LauncherOverrides& overrides, std::string_view message,
                          const std::function<void()>& report);

}  // namespace rankfit
