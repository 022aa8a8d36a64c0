#pragma once

// This process, as every entry point needs it.

#include <functional>
#include <memory>
#include <optional>

#include "api/machine/chosen_topology.hpp"
#include "core/launch/run.hpp"
#include "core/options/defaults.hpp"

namespace rankfit::api {

/// How a process learns which GPUs it sees.
enum class GpuQuery {
  files_only,   ///< no driver starts, and CUDA is taken to count in PCI order
  files_first,  ///< for a program that is still to be started
  driver,       ///< for one that hands the ordinal to its runtime, and has no need to fork
  helper,       ///< as `driver`, without starting one in this process
};

/// One call of a program or of the command.
struct Call {
  Settings given;
  GpuQuery gpu_query = GpuQuery::files_first;
  std::function<bool()> interrupted;  ///< as for connect_node_ranks()
};

/// For one call on one thread, since it keeps its ancestry once that has been read.
StartedProcess this_process();

Defaults read_user_options(const Environment& environment);

/// The site's file and RANKFIT_OPTIONS.
DefaultSources read_defaults(const Environment& environment);

/// The same, and what the user told the launcher of this process.
DefaultSources read_defaults_of_rank(const StartedProcess& process);

/// This process on this machine, or one that holds all of a `described` machine. It borrows
/// `process`.
class OwnSources {
 public:
  OwnSources(const StartedProcess& process, const Call& call,
             const std::optional<Topology>& described = {});
  OwnSources(const OwnSources&) = delete;
  OwnSources& operator=(const OwnSources&) = delete;

  RankSources& get() { return sources_; }
  [[nodiscard]] const TopologySource& machine() const { return *machine_; }

 private:
  sysfs::Scan scan_;
  std::unique_ptr<TopologySource> machine_;
  RankSources sources_;
};

/// Sets and unsets this process's variables.
void change_environment(const EnvironmentChanges& changes);

}  // namespace rankfit::api
