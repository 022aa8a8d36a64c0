#include "backends/process/ancestry.hpp"
#include "tests/cli/run/launchers/probe_report.hpp"

int main() {
  const rankfit::Launcher launcher = rankfit::live_launcher();
  return rankfit::tests::report(launcher.world_rank.value_or(-1), launcher.world_size.value_or(-1),
                                rankfit::tests::kernel_mask());
}
