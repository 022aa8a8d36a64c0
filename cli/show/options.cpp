#include "cli/show/options.hpp"

#include <memory>

#include "core/options/placement_options.hpp"

namespace rankfit::cli {

Command show_command_running(std::function<int(const ShowOptions&)> run) {
  const auto options = std::make_shared<ShowOptions>();
  Command command{
      .name = "show",
      .summary = "Under a launcher: show what the job has, what is wrong, and how to mend it",
      .options = {flag("--check", "Exit with status 1 if there is a warning", options->check),
                  flag("--threads", "Show each OpenMP thread, as when OMP_NUM_THREADS is set",
                       options->threads),
                  flag("--all", "Show every node, even those that are alike", options->all),
                  flag("--verbose", "Say which sources were found or not, and why",
                       options->verbose),
                  choice("--format", "How to print the report", {"table", "json", "yaml", "svg"},
                         options->format),
                  text("--scenario", "FILE", "Audit the fake cluster in this JSON file instead",
                       options->scenario)},
      .run = [options, run = std::move(run)](const auto&) { return run(*options); },
      .footer =
          "Examples:\n"
          "  mpirun -n 8 rankfit show\n"
          "  srun -n 8 -c 7 --gpus-per-task=1 rankfit show --check --threads\n"
          "  rankfit show --scenario job.json --format svg > job.svg"};
  add_placement_options(command.options, options->placement);
  return command;
}

std::vector<std::string> helper_arguments(const ShowOptions& options) {
  std::vector<std::string> words{"show", "--format", options.format};
  if (options.check) words.emplace_back("--check");
  if (options.threads) words.emplace_back("--threads");
  if (options.all) words.emplace_back("--all");
  if (options.verbose) words.emplace_back("--verbose");
  for (const auto& [name, value] : settings_of(options.placement)) {
    words.push_back("--" + name);
    if (!find_placement_option(name)->value_name.empty()) words.push_back(value);
  }
  return words;
}

}  // namespace rankfit::cli
