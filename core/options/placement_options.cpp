#include "core/options/placement_options.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {

std::span<const Option> placement_options() {
  const std::span<const Option> table = option_table();
  return {table.begin(), std::ranges::find_if_not(table, &Option::is_placement)};
}

const Option* find_placement_option(std::string_view name) {
  const Option* const option = find_option(name, Origin::caller, Use::plan);
  return option != nullptr && option->is_placement() ? option : nullptr;
}

void set_option(PlanOptions& options, const OptionSetting& setting) {
  const Option* const option = find_placement_option(setting.name);
  if (option == nullptr) refuse("{} is not a placement option", in_quotes(setting.name));
  if (setting.value.empty()) return option->field.reset(options);
  in_context(spell(options.style, option->name),
             [&] { option->field.set(options, setting.value); });
}

std::vector<OptionSetting> settings_of(const PlanOptions& options) {
  std::vector<OptionSetting> settings;
  for (const Option& option : placement_options()) {
    if (std::string value = option.field.get(options); !value.empty())
      settings.push_back({std::string(option.name), std::move(value)});
  }
  return settings;
}

std::string to_line(const PlanOptions& options) {
  std::string line;
  for (const auto& [name, value] : settings_of(options))
    add_item(line, ";", fmt::format("{}={}", name, value));
  return line;
}

std::vector<OptionSetting> settings_in_line(std::string_view line) {
  std::vector<OptionSetting> settings;
  for (const std::string_view entry : split(line, ';')) {
    if (const std::size_t equals = entry.find('='); equals != entry.npos)
      settings.push_back(
          {std::string(entry.substr(0, equals)), std::string(entry.substr(equals + 1))});
  }
  return settings;
}

PlanOptions options_from_line(std::string_view line) {
  PlanOptions options;
  for (const OptionSetting& setting : settings_in_line(line)) {
    if (find_placement_option(setting.name) != nullptr) set_option(options, setting);
  }
  return options;
}

std::string node_options_line(const PlanOptions& options) {
  PlanOptions shared = options;
  for (const Option& option : placement_options()) {
    if (option.scope == Scope::rank) option.field.reset(shared);
  }
  return to_line(shared);
}

void require_agreement(const RankOptions& one, const RankOptions& other, OptionStyle style) {
  if (one.line == other.line) return;
  const PlanOptions ours = options_from_line(one.line);
  const PlanOptions theirs = options_from_line(other.line);
  for (const Option& option : placement_options()) {
    const auto shown = [&](const PlanOptions& options) {
      const std::string value = option.field.get(options);
      return value.empty() ? "not given" : in_quotes(value);
    };
    if (option.field.get(ours) == option.field.get(theirs)) continue;
    fail(ErrorKind::preflight,
         "ranks {} and {} share a node, so they must agree on {}; it is {} for one and {} for the "
         "other",
         one.rank, other.rank, spell(style, option.name), shown(ours), shown(theirs));
  }
}

}  // namespace rankfit
