#include "cli/show/inspect.hpp"

#include "backends/communicator/socket/node_ranks.hpp"
#include "cli/output/collective.hpp"
#include "cli/output/terminal.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {

int inspect(Communicator& ranks, const Inspection& inspection) {
  const Settings& given = inspection.given;
  const api::Call call{given, api::GpuQuery::driver};
  std::optional<JobReport> job;
  return work_and_report(
      ranks, [&] { job = api::audit_job(ranks, call, inspection.rank, inspection.command); },
      [&] {
        job->mpi_library = inspection.mpi_library;
        print(render_report(*job, *given));
        return given->check && has_warning(*job) ? 1 : 0;
      });
}

int inspect_own_node(Inspection inspection) {
  const NodeRanks ranks = connect_node_ranks(inspection.rank.launcher, *inspection.given, "show");
  inspection.rank.number = ranks.number;
  return inspect(*ranks.communicator, inspection);
}

}  // namespace rankfit::cli
