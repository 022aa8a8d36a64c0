#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "api/scenario/scenario_report.hpp"
#include "base/fail.hpp"
#include "base/posix/argument_vector.hpp"
#include "base/posix/system_failure.hpp"
#include "cli/commands.hpp"
#include "cli/output/terminal.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

std::string find_show_helper(const std::filesystem::path& command) {
  const std::filesystem::path built = command.parent_path() / "libexec/rankfit/rankfit-show";
  if (std::filesystem::exists(built)) return built;
  return (command.parent_path() / RANKFIT_BIN_TO_LIBEXEC "/rankfit/rankfit-show")
      .lexically_normal();
}

/// The helper links MPI and OpenMP, which would slow every start of the command itself.
[[noreturn]] void exec_show_helper(const ShowOptions& options) {
  if constexpr (RANKFIT_HAS_SHOW_HELPER == 0) {
    fail(ErrorKind::not_built_in, "MPI is not built in, so show works only with --scenario");
  }
  const std::filesystem::path command = std::filesystem::read_symlink("/proc/self/exe");
  const std::string helper = find_show_helper(command);
  // These libraries read their variables as they load, which is too soon for the helper to act.
  ::unsetenv("MPICH_GPU_SUPPORT_ENABLED");  // Cray MPICH would demand its GPU transport library
  ::setenv("OMP_WAIT_POLICY", "PASSIVE", 1);
  ::setenv("MPICH_OFI_NIC_VERBOSE", "2", 1);

  // The helper takes its first argument for the command's name in the remedy.
  std::vector<std::string> words = helper_arguments(options);
  words.insert(words.begin(), command);
  ::execv(helper.c_str(), argument_vector(words).data());
  const int code = errno;
  fail_to("start " + helper, code);
}

}  // namespace

Command show_command() {
  return show_command_running([](const ShowOptions& options) {
    if (options.scenario.empty()) exec_show_helper(options);
    const JobReport job =
        report_scenario(read_scenario(options.scenario),
                        {{.plan = options.placement}, options.verbose}, options.format == "svg");
    print(render_report(job, options));
    return options.check && has_warning(job) ? 1 : 0;
  });
}

}  // namespace rankfit::cli
