#include "cli/output/collective.hpp"

#include <rankfit/collectives.hpp>

#include "cli/output/terminal.hpp"

namespace rankfit::cli {

int work_and_report(Communicator& ranks, const std::function<void()>& work,
                    const std::function<int()>& report) {
  try {
    work();
    return broadcast(ranks, agree(ranks, [&] {
                       return ranks.rank() == 0 ? std::optional(report()) : std::nullopt;
                     }));
  } catch (const CollectiveError& error) {
    // A launcher ends the job when the first rank fails, so none leaves before rank 0 has spoken.
    agree(ranks, [&] {
      if (ranks.rank() == 0) complain(ranks.size() > 1 ? error.what() : error.message());
    });
    return error.kind() == ErrorKind::input ? 2 : 1;
  }
}

}  // namespace rankfit::cli
