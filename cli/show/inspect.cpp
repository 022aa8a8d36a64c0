#include "cli/show/inspect.hpp"

#include <rankfit/collectives.hpp>

#include "backends/communicator/socket/node_ranks.hpp"
#include "cli/output/terminal.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

int report_job(Communicator& ranks, const Inspection& inspection) {
  const Settings& given = inspection.given;
  auto job =
      api::audit_job(ranks, {given, api::GpuQuery::driver}, inspection.rank, inspection.command);
  return broadcast(ranks, agree(ranks, [&]() -> std::optional<int> {
                     if (!job) return std::nullopt;
                     job->mpi_library = inspection.mpi_library;
                     print(render_report(*job, *given));
                     return given->check && has_warning(*job) ? 1 : 0;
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
  const NodeRanks ranks = connect_node_ranks(*inspection.given, "show");
  inspection.rank.number = ranks.number;
  return inspect(*ranks.communicator, inspection);
}

}  // namespace rankfit::cli
