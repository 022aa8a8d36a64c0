#include "core/options/settings.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

void parse_setting(Options& values, const Option& option, const std::string& value) {
  if (value.empty() && !option.is_switch()) {
    if (option.is_placement()) option.field.reset(values.placement);
    return;
  }
  const std::string text = value.empty() ? "false" : value;
  if (option.is_placement()) option.field.set(values.placement, text);
  if (option.parse != nullptr) option.parse(values, {text, option.value_name});
}

/// A mask or a range with a stride cannot be joined to another list as it stands.
std::string as_plain_list(const Option& option, const std::string& value) {
  if (!option.is_placement()) return value;
  PlanOptions scratch{.style = OptionStyle::flags};
  set_option(scratch, {std::string(option.name), value});
  return option.field.get(scratch);
}

bool starts_programs(Use use) { return use == Use::run || use == Use::prolog; }

}  // namespace

Settings::Settings(Use use) : use_(use) {
  values_.placement.style = values_.environment.style = values_.overrides.style =
      use == Use::library ? OptionStyle::fields : OptionStyle::flags;
  values_.environment.warn_of_lone_rank = starts_programs(use);
}

Settings::Settings(const PlaceOptions& options) : Settings(Use::library) {
  values_.placement = options.plan;
  values_.cpu_policy = options.cpu_policy;
  values_.require_gpu = options.require_gpu;
  for (OptionSetting& field : settings_of(options.plan))
    list_.push_back({std::move(field.name), std::move(field.value)});
  set(options.settings);
}

void Settings::set(Setting setting) {
  const Option& option = option_named(setting.name, setting.origin, use_);
  setting.name = option.name;
  if (origin_of(option.name) > setting.origin) return;
  in_context(spell(values_.placement.style, option.name),
             [&] { parse_setting(values_, option, setting.value); });

  // The user's own OMP_NUM_THREADS counts for more than the site's rule.
  if (option.name == "omp-threads")
    values_.environment.omp_threads.replaces_inherited = setting.origin > Origin::site;
  if (option.name == "gpus" || option.name == "gpus-per-rank")
    values_.environment.warn_of_lone_rank = false;

  std::erase_if(list_, [&](const Setting& earlier) { return earlier.name == setting.name; });
  list_.push_back(std::move(setting));
}

void Settings::set(std::span<const OptionSetting> settings) {
  for (const auto& [name, value] : settings) set({name, value});
}

void Settings::append(const Option& option, std::string value) {
  const auto earlier = std::ranges::find(list_, option.name, &Setting::name);
  if (option.is_list && earlier != list_.end() && !earlier->value.empty() && !value.empty())
    value = as_plain_list(option, earlier->value) + option.separator + as_plain_list(option, value);
  set({std::string(option.name), std::move(value)});
}

Settings Settings::with(std::span<const Setting> defaults) const {
  Settings all = *this;
  for (const Setting& setting : defaults) all.set(setting);
  return all;
}

bool Settings::takes(const Setting& setting) const {
  const Option& option = option_named(setting.name, setting.origin, use_);
  return origin_of(option.name) <= setting.origin &&
         (option.is_placement() || (starts_programs(use_) && option.uses.has(use_)));
}

Origin Settings::origin_of(std::string_view name) const {
  const auto found = std::ranges::find(list_, name, &Setting::name);
  return found == list_.end() ? Origin::built_in : found->origin;
}

std::vector<OptionSetting> Settings::given() const {
  std::vector<OptionSetting> settings;
  for (const Setting& setting : list_) {
    if (setting.origin == Origin::caller) settings.push_back({setting.name, setting.value});
  }
  return settings;
}

void Settings::refuse_contradictions() const {
  if (values_.keep_cpus && values_.all_cpus)
    refuse("--keep-cpus and --cpus all contradict each other");
  if (!values_.topology.empty() && !values_.dry_run)
    refuse("--topology needs --dry-run; RANKFIT_TOPOLOGY describes this machine for a real run");
  if (values_.format != "table" && !values_.dry_run && !values_.report)
    refuse("--format needs --dry-run or --report");
  if (values_.farm_slots && values_.environment.exposure == Exposure::ranked)
    refuse("--expose ranked needs a local rank, and the tasks of --farm have none");
}

PlaceOptions Settings::place_options(CpuPolicy usual) const {
  if (starts_programs(use_)) refuse_contradictions();
  PlaceOptions options{values_.cpu_policy.value_or(usual), values_.require_gpu, values_.placement};
  // A program's policy stays its own, and a prolog's step holds all of its CPUs already.
  if (values_.all_cpus && (use_ == Use::run || origin_of("cpus") == Origin::caller))
    options.cpu_policy = CpuPolicy::widen;
  if (values_.keep_cpus) options.cpu_policy = CpuPolicy::keep;
  return options;
}

void check_default(const Setting& setting) { Settings(Use::run).set(setting); }

}  // namespace rankfit
