#include "backends/communicator/socket/node_ranks.hpp"

#include <unistd.h>

#include "backends/communicator/socket/report_once.hpp"
#include "backends/communicator/socket/socket_communicator.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"

namespace rankfit {
namespace {

/// Containers that pose as nodes may share a namespace of sockets, so the host is part of the name.
std::string rendezvous_name(std::string_view job, std::string_view purpose) {
  return fmt::format("{}\n{}\n{}", job, host_name(), purpose);
}

}  // namespace

NodeRanks connect_node_ranks(Launcher launcher, const Options& options, std::string_view purpose,
                             const std::function<bool()>& interrupted) {
  NodeRanks ranks{std::move(launcher)};
  ranks.local = resolve_local_rank(ranks.launcher, options.overrides, ::getppid());
  ranks.number = options.overrides.local_rank
                     ? ranks.local.rank
                     : ranks.launcher.world_rank.value_or(ranks.local.rank);
  const Rendezvous rendezvous{
      rendezvous_name(ranks.local.job, purpose), ranks.local.rank, ranks.local.size,
      std::chrono::seconds(options.timeout_seconds.value_or(60)), interrupted};
  ranks.communicator = in_context(fmt::format("under {}", to_string(ranks.launcher.kind)),
                                  [&] { return socket_communicator(rendezvous); });
  return ranks;
}

void report_once_per_node(const LauncherOverrides& overrides, std::string_view message,
                          const std::function<void()>& report) {
  const Launcher launcher = live_launcher();
  std::string job = launcher.job;
  std::optional<int> ranks = launcher.local_size;
  try {
    const LocalRank local = resolve_local_rank(launcher, overrides, ::getppid());
    job = local.job;
    ranks = local.size;
  } catch (const Error&) {
    // This may be the very error to report. Ranks that cannot tell their job each report it.
    if (job.empty()) ranks = 1;
  }
  report_once(rendezvous_name(job, message), ranks, report);
}

}  // namespace rankfit
