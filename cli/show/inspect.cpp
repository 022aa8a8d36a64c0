#include "cli/show/inspect.hpp"

#include <rankfit/collectives.hpp>
#include <rankfit/live_topology.hpp>

#include "api/run/node_ranks.hpp"
#include "api/show/asked.hpp"
#include "api/show/collect.hpp"
#include "api/show/observe.hpp"
#include "base/posix/process_environment.hpp"
#include "cli/output/terminal.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

int report_job(Communicator& ranks, const Inspection& inspection) {
  const ShowOptions& options = inspection.options;
  const Environment environment = process_environment();
  const std::unique_ptr<TopologySource> machine = live_topology();
  const bool shows_threads =
      inspection.thread_masks && (options.threads || environment.contains("OMP_NUM_THREADS"));
  const auto observe = [&] {
    RankReport report = observe_process(
        inspection.rank, *machine, nics_in_use(inspection.written_by_mpi_init, environment),
        shows_threads ? inspection.thread_masks() : std::vector<CpuSet>());
    add_what_was_asked(report, environment, options.placement);
    return report;
  };
  LayoutOptions layout = agree(ranks, [&] { return layout_options(options); });
  layout.audit.several_nodes = inspection.launcher.world_size > ranks.size();
  layout.audit.launcher_binds = inspection.launcher.kind == LauncherKind::slurm;
  layout.options_are_inherited = true;

  auto job = collect_report(ranks, *machine, observe, {layout, options.format == "svg"});
  return broadcast(ranks, agree(ranks, [&]() -> std::optional<int> {
                     if (!job) return std::nullopt;
                     describe_launch(*job, inspection.launcher, environment, inspection.command);
                     job->mpi_library = inspection.mpi_library;
                     print(render_report(*job, options));
                     return options.check && has_warning(*job) ? 1 : 0;
                   }));
}

}  // namespace

int inspect(Communicator& ranks, const Inspection& inspection) {
  try {
    return report_job(ranks, inspection);
  } catch (const CollectiveError& error) {
    // A launcher ends the job when the first rank fails, so none leaves before rank 0 has spoken.
    agree(ranks, [&] {
      if (ranks.rank() == 0) complain(ranks.size() > 1 ? error.what() : error.message());
    });
    return error.kind() == ErrorKind::input ? 2 : 1;
  }
}

int inspect_own_node(Inspection inspection) {
  RendezvousOptions rendezvous;
  rendezvous.purpose = "show";
  const NodeRanks ranks = connect_node_ranks(rendezvous);
  inspection.rank = inspection.launcher.world_rank.value_or(ranks.local.rank);
  return inspect(*ranks.communicator, inspection);
}

}  // namespace rankfit::cli
