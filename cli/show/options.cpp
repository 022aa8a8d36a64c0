#include "cli/show/options.hpp"

#include <fmt/format.h>

#include <limits>
#include <memory>

#include "api/site/defaults.hpp"
#include "base/posix/process_environment.hpp"
#include "cli/options/given.hpp"

namespace rankfit::cli {

Command show_command_running(std::function<int(const ShowOptions&)> run) {
  const auto options = std::make_shared<ShowOptions>();
  Command command{
      .name = "show",
      .summary = "Show where a job's ranks run, what is wrong, and how to fix it",
      .options = {flag("--check", "Exit with status 1 if there is a warning", options->check),
                  flag("--threads", "Show each OpenMP thread, as when OMP_NUM_THREADS is set",
                       options->threads),
                  flag("--all", "Show every node, even those that are alike", options->all),
                  flag("--verbose",
                       "Say which sources of information were found, and why others were not",
                       options->verbose),
                  choice("--format", "How to print the report", {"table", "json", "yaml", "svg"},
                         options->format),
                  text("--scenario", "FILE",
                       "Audit the simulated cluster in this JSON file instead", options->scenario),
                  number("--pid", "Audit the running job of this launcher, script or rank instead",
                         options->pid, 1, std::numeric_limits<int>::max()),
                  text("--job", "ID", "Audit this scheduler job's ranks on this node instead",
                       options->job)},
      .run = [options, run = std::move(run)](const auto&) { return run(*options); },
      .footer =
          "Examples:\n"
          "  mpirun -n 8 rankfit show\n"
          "  srun -n 8 -c 7 --gpus-per-task=1 rankfit show --check --threads\n"
          "  rankfit show --job 4711\n"
          "  rankfit show --scenario job.json --format svg > job.svg"};
  add_placement_options(command.options, options->placement);
  note_given_options(command.options, options->given);
  return command;
}

LayoutOptions layout_options(const ShowOptions& options) {
  const Environment environment = process_environment();
  const std::string described_by(lookup(environment, "RANKFIT_TOPOLOGY").value_or(""));
  return {.audit = {.plan = options.placement},
          .with_sources = options.verbose,
          .machine_source = described_by.empty() ? "/sys" : "RANKFIT_TOPOLOGY=" + described_by,
          .defaults = [sources = DefaultSources(environment),
                       given = options.given](const SiteNode& node) {
            return placement_defaults(sources.for_node(node, given));
          }};
}

std::vector<std::string> helper_arguments(const ShowOptions& options) {
  std::vector<std::string> words{"show"};
  for (const auto& [name, value] : options.given) {
    words.push_back(value.empty() ? "--" + name : fmt::format("--{}={}", name, value));
    if (value.empty()) words.emplace_back();
  }
  return words;
}

}  // namespace rankfit::cli
