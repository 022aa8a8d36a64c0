#include <algorithm>
#include <array>
#include <memory>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/run/start.hpp"

namespace rankfit::cli {
namespace {

struct RunWords {
  RunRequest request;
  bool keep_cpus = false;
  bool all_cpus = false;
};

/// An option whose words each stand for a value.
template <class Value, class Target>
Option choice_among(std::string name, std::string help,
                    const std::vector<std::pair<std::string, Value>>& meanings, Target& target) {
  Option option{std::move(name), "", std::move(help),
                [meanings, &target](const std::string& given) {
                  for (const auto& [word, value] : meanings) {
                    if (word == given) target = value;
                  }
                }};
  for (const auto& [word, value] : meanings) {
    option.value_name += (option.choices.empty() ? "" : "|") + word;
    option.choices.push_back(word);
  }
  return option;
}

void take_variable_groups(const std::string& list, EnvironmentRequest& target) {
  constexpr std::array<std::string_view, 3> names{"omp", "ucx", "ofi"};
  const std::array wanted{&target.omp, &target.ucx, &target.ofi};
  const std::string lower = to_lower(list);
  std::vector<std::string_view> words = split(lower, ',');
  std::erase(words, std::string_view());
  if (words.empty()) refuse("the list is empty");
  for (const std::string_view word : words) {
    const auto* const name = std::ranges::find(names, word);
    if (name == names.end()) {
      refuse("{} is not one of omp, ucx and ofi{}", in_quotes(word), suggestion(word, names));
    }
    *wanted[name - names.begin()] = true;
  }
}

std::vector<Option> run_options(RunWords& words) {
  constexpr int a_day = 86'400;
  RunRequest& request = words.request;
  std::vector<Option> options{
      flag("--keep-cpus", "Leave the CPUs as they are; only pick GPUs and NICs", words.keep_cpus),
      choice_among<MemoryPolicy>("--mem",
                                 "Memory policy over the rank's NUMA nodes (default: none)",
                                 {{"local", MemoryPolicy::local},
                                  {"preferred", MemoryPolicy::preferred},
                                  {"interleave", MemoryPolicy::interleave},
                                  {"none", MemoryPolicy::none}},
                                 request.memory),
      choice_among<Exposure>(
          "--expose", "Which GPUs the program sees (default: own; ranked under torchrun)",
          {{"own", Exposure::own}, {"first", Exposure::first}, {"ranked", Exposure::ranked}},
          request.environment.exposure),
      {"--set",
       "omp,ucx,ofi",
       "Also set OpenMP's places, or a transport's NIC variable",
       [&request](const std::string& list) { take_variable_groups(list, request.environment); },
       {},
       true},
      flag("--report", "Print the node's table to standard error", request.report),
      flag("--dry-run", "Print the node's table and start nothing", request.dry_run),
      flag("--quiet", "Print no findings", request.quiet),
      number("--timeout", "Seconds to wait for the node's other ranks (default: 60)",
             request.timeout_seconds, 1, a_day),
      flag("--best-effort", "If placing fails, warn and start the program unplaced",
           request.best_effort),
      number("--local-rank", "This rank's number on its node, in place of the launcher's",
             request.overrides.local_rank, 0, limits::ranks - 1),
      number("--local-size", "The job's ranks on this node, in place of the launcher's",
             request.overrides.local_size, 1, limits::ranks),
      text("--job-id", "TEXT", "What the ranks of this job share, in place of the launcher's ids",
           request.overrides.job)};
  add_placement_options(options, request.place.plan, &words.all_cpus);
  return options;
}

int run_with(const RunWords& words, const std::vector<std::string>& program) {
  if (program.empty() && !words.request.dry_run) {
    refuse("name the program after --, as in: rankfit run -- ./app");
  }
  if (words.keep_cpus && words.all_cpus) refuse("--keep-cpus and --cpus all contradict each other");
  RunRequest request = words.request;
  request.place.cpu_policy = words.all_cpus ? CpuPolicy::widen : CpuPolicy::divide;
  if (words.keep_cpus) request.place.cpu_policy = CpuPolicy::keep;
  return start_program(request, program);
}

}  // namespace

Command run_command() {
  const auto words = std::make_shared<RunWords>();
  return {.name = "run",
          .summary = "Under a launcher: place this rank, bind it and start a program",
          .options = run_options(*words),
          .run = [words](const auto& program) { return run_with(*words, program); },
          .takes_program = true,
          .footer =
              "The program and its arguments follow --:\n"
              "  mpirun -n 8 --bind-to none rankfit run -- ./app\n"
              "  srun -n 8 -c 7 --kill-on-bad-exit rankfit run --report -- ./app\n"
              "  torchrun --nproc-per-node 4 --no-python rankfit run -- python train.py"};
}

}  // namespace rankfit::cli
