#include "bindings/c/options.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/spelling.hpp"
#include "core/options/values.hpp"

namespace rankfit::c {
namespace {

/// An option that `rankfit run` lacks, or that means something else here.
struct LibraryOption {
  std::string_view name;
  void (*set)(Request& request, std::string_view value);
};

void set_cpus(Request& request, std::string_view text) {
  const std::string word = to_lower(trim(text));
  const bool is_word = !word.empty() && std::ranges::all_of(word, [](char letter) {
    return letter >= 'a' && letter <= 'z';
  });
  if (is_word) {
    using enum CpuPolicy;
    request.cpu_policy = std::array{keep, divide, widen}.at(parse_choice("keep|divide|all", word));
    request.run.placement.cpus.reset();
  } else {
    find_placement_option("cpus")->set(request.run.placement, text);
    request.cpu_policy = CpuPolicy::divide;
  }
}

constexpr std::array library_options{
    LibraryOption{"cpus", set_cpus},
    // The C++ name, which errors and advice use.
    LibraryOption{"cpu-policy",
                  [](Request& request, std::string_view text) {
                    request.cpu_policy =
                        static_cast<CpuPolicy>(parse_choice("keep|divide|widen", text));
                  }},
    LibraryOption{"keep-cpus",
                  [](Request& request, std::string_view text) {
                    request.cpu_policy = parse_switch(text) ? CpuPolicy::keep : CpuPolicy::divide;
                  }},
    LibraryOption{
        "require-gpu",
        [](Request& request, std::string_view text) { request.require_gpu = parse_switch(text); }},
    LibraryOption{"nodes",
                  [](Request& request, std::string_view text) {
                    request.nodes = parse_number_between(text, 1, limits::ranks);
                  }},
    LibraryOption{"hostfile",
                  [](Request& request, std::string_view text) { request.hostfile = text; }},
    LibraryOption{"effort",
                  [](Request& request, std::string_view text) {
                    request.order.high_effort = parse_choice("normal|high", text) == 1;
                  }},
    LibraryOption{"minimize", [](Request& request, std::string_view text) {
                    request.order.minimize_total = parse_choice("capped|total", text) == 1;
                  }}};

/// Those of `rankfit run` that are not about starting a program or printing.
constexpr std::array<std::string_view, 9> run_option_names{"mem",         "expose",     "gpu-names",
                                                           "omp-threads", "set",        "timeout",
                                                           "local-rank",  "local-size", "job-id"};

[[noreturn]] void refuse_unknown_option(std::string_view name) {
  const char separator = name.find('-') == name.npos ? '_' : '-';
  std::vector<std::string> names(run_option_names.begin(), run_option_names.end());
  for (const LibraryOption& option : library_options) names.emplace_back(option.name);
  for (const PlacementOption& option : placement_options()) names.emplace_back(option.name);
  for (std::string& known : names) std::ranges::replace(known, '-', separator);
  const std::vector<std::string_view> known(names.begin(), names.end());
  refuse("there is no option {}{}", in_quotes(name), suggestion(name, known));
}

}  // namespace

void Request::set(const OptionSetting& setting) {
  std::string name = with_dashes(setting.name);
  const auto* const own = std::ranges::find(library_options, name, &LibraryOption::name);
  const bool of_run = std::ranges::count(run_option_names, name) > 0;
  if (own == library_options.end() && !of_run && find_placement_option(name) == nullptr) {
    refuse_unknown_option(setting.name);
  }
  // An empty list of GPUs must not come to mean all of them.
  if (trim(setting.value).empty() && name != "reserve") {
    refuse("{}: the value is empty", spell(OptionStyle::fields, name));
  }
  if (own != library_options.end() || of_run) {
    in_context(spell(OptionStyle::fields, name), [&] {
      if (!of_run) return own->set(*this, setting.value);
      std::ranges::find(run_options(), name, &RunOption::name)->set(run, setting.value);
    });
  } else {
    set_option(run.placement, setting);
  }
  settings.push_back({std::move(name), setting.value});
}

PlaceOptions Request::place_options(CpuPolicy usual) const {
  return {cpu_policy.value_or(usual), require_gpu, run.placement};
}

const Request& checked(const RankfitOptions* options) {
  if (options == nullptr || options->status == RANKFIT_SUCCESS) return accepted(options);
  throw Error(static_cast<ErrorKind>(options->status), options->error.data());
}

}  // namespace rankfit::c
