#include <memory>

#include "base/fail.hpp"
#include "cli/commands.hpp"
#include "cli/options/given.hpp"
#include "cli/run/start.hpp"

namespace rankfit::cli {
namespace {

Option option_for(const RunOption& option, RunRequest& request) {
  // A list that is given twice on one command line grows.
  const auto take = [&option, &request, earlier = std::string()](const std::string& value) mutable {
    option.set(request, option.value_name.empty() ? "true" : value);
    if (!option.is_list) return;
    earlier += value + ',';
    option.set(request, earlier);
  };
  return {fmt::format("--{}", option.name),
          std::string(option.value_name),
          std::string(option.help),
          take,
          {},
          option.is_list};
}

std::vector<Option> options_of_run(RunRequest& request) {
  std::vector<Option> options;
  for (const RunOption& option : run_options()) options.push_back(option_for(option, request));
  add_placement_options(options, request.placement, &request.all_cpus);
  for (Option& option : options) {
    if (option.names != "--gpus" && option.names != "--gpus-per-rank") continue;
    option.take = [take = option.take, &request](const std::string& value) {
      take(value);
      request.chose_gpus = true;
    };
  }
  note_given_options(options, request.given);
  return options;
}

}  // namespace

Command run_command() {
  const auto request = std::make_shared<RunRequest>();
  return {.name = "run",
          .summary = "Place and bind each rank that a launcher starts, then run a program",
          .options = options_of_run(*request),
          .run = [request](const auto& program) { return start_program(*request, program); },
          .takes_program = true,
          .footer =
              "The program and its arguments follow --:\n"
              "  mpirun -n 8 --bind-to none rankfit run -- ./app\n"
              "  srun -n 8 -c 7 --kill-on-bad-exit rankfit run --report -- ./app\n"
              "  torchrun --nproc-per-node 4 --no-python rankfit run -- python train.py\n"
              "  seq 100 | xargs -P 8 -I{} rankfit run --farm auto -- ./task {}",
          .report_failure = [request](std::string_view message) { tell_once(*request, message); }};
}

}  // namespace rankfit::cli
