#include "api/site/defaults.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/token_functions.hpp>
#include <boost/tokenizer.hpp>
#include <filesystem>

#include "backends/process/ancestry.hpp"
#include "backends/process/helper_programs.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/values.hpp"

namespace rankfit {
namespace {

constexpr std::string_view options_variable = "RANKFIT_OPTIONS";

bool is_switch(std::string_view name) {
  if (const PlacementOption* option = find_placement_option(name))
    return option->value_name.empty();
  const auto option = std::ranges::find(run_options(), name, &RunOption::name);
  // An unknown name takes no value either, so that it is the name which is refused.
  return option == run_options().end() || option->value_name.empty();
}

std::vector<std::string> words_of_options(const std::string& text) {
  const boost::escaped_list_separator<char> separator("", " \t\r\n", "\"'");
  const boost::tokenizer<boost::escaped_list_separator<char>> tokens(text, separator);
  std::vector<std::string> words(tokens.begin(), tokens.end());
  std::erase(words, "");
  return words;
}

/// The file in RANKFIT_CONFIG, else the installation's etc/rankfit.yaml, else /etc/rankfit.yaml.
/// There is none if the variable is set and empty.
std::optional<std::string> find_site_file(const Environment& environment) {
  if (const auto named = lookup(environment, "RANKFIT_CONFIG"))
    return named->empty() ? std::nullopt : std::optional<std::string>(named);
  std::vector<std::filesystem::path> folders{"/etc"};
  // The installation may have been moved, so it is found by one of its files.
  if (const auto prolog = find_helper("task-prolog"))
    folders.insert(folders.begin(),
                   (std::filesystem::path(*prolog) / "../../../etc").lexically_normal());
  for (const std::filesystem::path& folder : folders) {
    std::string path = folder / "rankfit.yaml";
    if (::access(path.c_str(), F_OK) == 0) return path;
  }
  return std::nullopt;
}

/// The text of RANKFIT_OPTIONS: options of `rankfit run` as on a command line, with its quotes.
Defaults parse_default_options(const std::string& text) {
  const std::vector<std::string> words = words_of_options(text);
  Defaults defaults;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with("--"))
      refuse("{} is not an option; those start with --", in_quotes(*word));
    const std::size_t equals = word->find('=');
    OptionSetting setting{with_dashes(word->substr(0, equals).substr(2)), "true"};
    if (equals != word->npos) {
      setting.value = word->substr(equals + 1);
    } else if (!is_switch(setting.name)) {
      if (++word == words.end()) refuse("--{} needs a value", setting.name);
      setting.value = *word;
    }
    // An empty value only cancels an earlier default, so there is nothing to check but the name.
    RunRequest scratch;
    if (!setting.value.empty() || is_switch(setting.name)) set_run_option(scratch, setting);
    override_default(defaults, {std::move(setting), std::string(options_variable)});
  }
  return defaults;
}

}  // namespace

DefaultSources::DefaultSources(const Environment& environment) {
  if (const auto path = find_site_file(environment))
    file_ =
        parse_site_file(in_context(printable(*path), [&] { return read_text_file(*path); }), *path);
  if (const auto text = lookup(environment, options_variable))
    variable_ =
        in_context(options_variable, [&] { return parse_default_options(std::string(*text)); });
}

Defaults DefaultSources::for_node(const SiteNode& node,
                                  std::span<const OptionSetting> given) const {
  Defaults defaults = defaults_for(file_, node);
  for (const Default& setting : variable_) override_default(defaults, setting);
  std::erase_if(defaults, [&](const Default& one) {
    // An empty value has only cancelled an earlier one.
    return one.setting.value.empty() ||
           std::ranges::count(given, one.setting.name, &OptionSetting::name) > 0;
  });
  return defaults;
}

Defaults live_defaults(const TopologySource& machine, std::span<const OptionSetting> given) {
  return DefaultSources(process_environment())
      .for_node({host_name(), [&] { return machine.topology(); }}, given);
}

Defaults placement_defaults(Defaults defaults) {
  std::erase_if(defaults, [](const Default& one) {
    return find_placement_option(one.setting.name) == nullptr;
  });
  return defaults;
}

RunRequest with_defaults(RunRequest request, const Defaults& defaults) {
  for (const Default& one : defaults) {
    set_run_option(request, one.setting);
    // A user's own OMP_NUM_THREADS counts for more than the site's rule.
    if (one.setting.name == "omp-threads" && one.source != options_variable)
      request.environment.omp_threads.replaces_inherited = false;
  }
  return request;
}

PlanOptions with_defaults(PlanOptions options, const Defaults& defaults) {
  for (const Default& one : defaults) set_option(options, one.setting);
  return options;
}

bool is_switched_off(const Environment& environment) {
  constexpr std::array<std::string_view, 5> denials{"", "0", "false", "no", "off"};
  return std::ranges::count(denials,
                            to_lower(trim(lookup(environment, "RANKFIT_OFF").value_or("")))) == 0;
}

}  // namespace rankfit
