#include "api/run/request.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/values.hpp"

namespace rankfit {
namespace {

template <bool RunRequest::* Field>
void set_switch(RunRequest& request, std::string_view text) {
  request.*Field = parse_switch(text);
}

constexpr std::string_view memory_words = "local|preferred|interleave|hbm|none";
void set_memory_policy(RunRequest& request, std::string_view text) {
  using enum MemoryPolicy;
  request.memory =
      std::array{local, preferred, interleave, hbm, none}.at(parse_choice(memory_words, text));
}

constexpr std::string_view exposure_words = "own|first|ranked";
void set_exposure(RunRequest& request, std::string_view text) {
  using enum Exposure;
  request.environment.exposure =
      std::array{own, first, ranked}.at(parse_choice(exposure_words, text));
}

constexpr std::string_view gpu_name_words = "index|uuid";
void set_gpu_names(RunRequest& request, std::string_view text) {
  request.environment.gpu_names =
      std::array{GpuNames::index, GpuNames::uuid}.at(parse_choice(gpu_name_words, text));
}

constexpr std::string_view thread_words = "cores|cpus|N|keep";
void set_omp_threads(RunRequest& request, std::string_view text) {
  using enum OmpThreads::Rule;
  OmpThreads threads{.rule = number, .replaces_inherited = true};
  if (parse_integer<long long>(trim(text))) {
    threads.number = parse_number_between(text, 1, limits::cpus);
  } else {
    threads.rule = std::array{cores, cpus, number, keep}.at(parse_choice(thread_words, text));
  }
  request.environment.omp_threads = threads;
}

void set_variable_groups(RunRequest& request, std::string_view list) {
  std::array<bool, 4> wanted{};
  for (const std::string_view word : parse_items(list))
    wanted.at(parse_choice("omp|ucx|ofi|none", word)) = true;
  request.environment.omp = wanted[0];
  request.environment.ucx = wanted[1];
  request.environment.ofi = wanted[2];
}

void set_farm(RunRequest& request, std::string_view text) {
  if (parse_integer<long long>(trim(text))) {
    request.farm_slots = parse_number_between(text, 1, limits::cpus);
  } else {
    parse_choice("N|auto", text);
    request.farm_slots = automatic_slots;
  }
}

constexpr std::string_view format_words = "table|json|yaml";
void set_format(RunRequest& request, std::string_view text) {
  request.format = std::array{"", "json", "yaml"}.at(parse_choice(format_words, text));
}

constexpr int seconds_in_a_day = 86'400;

constexpr std::array run_option_table{
    RunOption{"keep-cpus", "", "Leave the CPUs as they are; only pick GPUs and NICs",
              set_switch<&RunRequest::keep_cpus>},
    RunOption{"mem", memory_words, "Memory policy over the rank's NUMA nodes (default: none)",
              set_memory_policy},
    RunOption{"expose", exposure_words,
              "Which GPUs the program sees (default: own; ranked where LOCAL_RANK is set)",
              set_exposure},
    RunOption{"gpu-names", gpu_name_words,
              "How variables name GPUs (default: index, where that is sure to be right)",
              set_gpu_names},
    RunOption{"omp-threads", thread_words,
              "What OMP_NUM_THREADS becomes (default: cores, unless it is set)", set_omp_threads},
    RunOption{"set", "omp,ucx,ofi", "Also set OpenMP's places, or a transport's NIC variable",
              set_variable_groups, true},
    RunOption{"farm", "N|auto", "Plan the node for N tasks, and wait for a free slot", set_farm},
    RunOption{"report", "", "Print the node's table to standard error",
              set_switch<&RunRequest::report>},
    RunOption{"dry-run", "", "Print the node's table and start nothing",
              set_switch<&RunRequest::dry_run>},
    RunOption{"format", format_words, "The output format of --dry-run or --report (default: table)",
              set_format},
    RunOption{
        "topology", "SRC",
        "With --dry-run, use this machine description instead of the real machine",
        [](RunRequest& request, std::string_view text) { request.topology = nonblank(text); }},
    RunOption{"quiet", "", "Print no findings", set_switch<&RunRequest::quiet>},
    RunOption{"timeout", "N",
              "Seconds to wait for the node's other ranks (default: 60), or for a farm's slot",
              [](RunRequest& request, std::string_view text) {
                request.timeout_seconds = parse_number_between(text, 1, seconds_in_a_day);
              }},
    RunOption{"best-effort", "", "If placing fails, warn and start the program unplaced",
              set_switch<&RunRequest::best_effort>},
    RunOption{"local-rank", "N", "This rank's number on its node, in place of the launcher's",
              [](RunRequest& request, std::string_view text) {
                request.overrides.local_rank = parse_number_between(text, 0, limits::ranks - 1);
              }},
    RunOption{"local-size", "N", "The job's ranks on this node, in place of the launcher's",
              [](RunRequest& request, std::string_view text) {
                request.overrides.local_size = parse_number_between(text, 1, limits::ranks);
              }},
    RunOption{"job-id", "TEXT",
              "A name shared by this job's ranks, in place of the launcher's job id",
              [](RunRequest& request, std::string_view text) {
                request.overrides.job = nonblank(text);
              }}};

[[noreturn]] void refuse_option_name(std::string_view name) {
  std::vector<std::string_view> known(run_option_table.size());
  std::ranges::transform(run_option_table, known.begin(), &RunOption::name);
  for (const PlacementOption& option : placement_options()) known.push_back(option.name);
  refuse("there is no option {}{}", in_quotes(name), suggestion(name, known));
}

}  // namespace

std::span<const RunOption> run_options() { return run_option_table; }

void set_run_option(RunRequest& request, const OptionSetting& setting) {
  const std::string name = with_dashes(setting.name);
  if (find_placement_option(name) != nullptr) {
    set_option(request.placement, setting);
    if (name == "cpus") request.all_cpus = !setting.value.empty() && !request.placement.cpus;
    if (name == "gpus" || name == "gpus-per-rank") request.chose_gpus = true;
    return;
  }
  const auto* const option = std::ranges::find(run_option_table, name, &RunOption::name);
  if (option == run_option_table.end()) refuse_option_name(name);
  in_context("--" + name, [&] { option->set(request, setting.value); });
}

PlaceOptions place_options(const RunRequest& request) {
  if (request.keep_cpus && request.all_cpus) {
    refuse("--keep-cpus and --cpus all contradict each other");
  }
  if (!request.topology.empty() && !request.dry_run) {
    refuse("--topology needs --dry-run; RANKFIT_TOPOLOGY describes this machine for a real run");
  }
  if (!request.format.empty() && !request.dry_run && !request.report) {
    refuse("--format needs --dry-run or --report");
  }
  if (request.farm_slots && request.environment.exposure == Exposure::ranked) {
    refuse("--expose ranked needs a local rank, and the tasks of --farm have none");
  }
  PlaceOptions options{.cpu_policy = CpuPolicy::divide, .plan = request.placement};
  if (request.all_cpus) options.cpu_policy = CpuPolicy::widen;
  if (request.keep_cpus) options.cpu_policy = CpuPolicy::keep;
  return options;
}

std::string placement_line(const NodeOutcome& node, int local_rank, const RunRequest& request) {
  std::string line = node.options.at(local_rank);
  const auto add = [&](std::string_view name, std::string_view value) {
    add_item(line, ";", fmt::format("{}={}", name, value));
  };
  // These lists of words are in the order of their enumerations.
  const auto word = [](std::string_view choices, auto value) {
    return split(choices, '|').at(static_cast<std::size_t>(value));
  };
  const EnvironmentRequest& wanted = request.environment;
  const OmpThreads& threads = wanted.omp_threads;
  if (request.memory != MemoryPolicy::none) add("mem", to_string(request.memory));
  if (wanted.exposure) add("expose", word(exposure_words, *wanted.exposure));
  if (wanted.gpu_names != GpuNames::index) add("gpu-names", word(gpu_name_words, wanted.gpu_names));
  if (threads.rule == OmpThreads::Rule::number) {
    add("omp-threads", std::to_string(threads.number));
  } else if (threads.replaces_inherited) {
    add("omp-threads", word(thread_words, threads.rule));
  }
  const std::string groups = std::string(wanted.omp ? ",omp" : "") + (wanted.ucx ? ",ucx" : "") +
                             (wanted.ofi ? ",ofi" : "");
  if (!groups.empty()) add("set", groups.substr(1));
  return line;
}

}  // namespace rankfit
