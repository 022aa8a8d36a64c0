#include "core/options/placement_options.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/options/cpu_list.hpp"
#include "core/options/spelling.hpp"
#include "core/options/values.hpp"

namespace rankfit {
namespace {

bool is_word(std::string_view text, std::string_view word) { return to_lower(trim(text)) == word; }

// Each type of field is read by parse_into() and written by text_of().

void parse_into(bool& field, std::string_view text) { field = parse_switch(text); }

std::string text_of(bool field) { return field ? "true" : ""; }

void parse_into(std::string& field, std::string_view text) { field = nonblank(text); }

std::string text_of(const std::string& field) { return field; }

void parse_into(CpuSet& field, std::string_view text) { field = parse_cpus(text); }

std::string text_of(const CpuSet& field) { return to_string(field); }

void parse_into(std::optional<CpuSet>& field, std::string_view text) {
  field = is_word(text, "all") ? std::nullopt : std::optional(parse_cpus(text));
}

std::string text_of(const std::optional<CpuSet>& field) { return field ? to_string(*field) : ""; }

void parse_into(std::vector<std::string>& field, std::string_view text) {
  const std::vector<std::string_view> items = parse_items(text);
  field.assign(items.begin(), items.end());
}

std::string text_of(const std::vector<std::string>& field) {
  std::string list;
  for (const std::string& item : field) add_item(list, ",", item);
  return list;
}

/// A number of devices for each rank.
void parse_into(int& field, std::string_view text) {
  field = is_word(text, "all") ? all_devices : parse_number_between(text, 0, limits::devices);
}

std::string text_of(int field) {
  if (field == all_devices) return "all";
  return field == 1 ? "" : std::to_string(field);
}

/// A number of cores for each rank.
void parse_into(std::optional<int>& field, std::string_view text) {
  if (is_word(text, "all")) {
    field = all_cores;
  } else if (is_word(text, "equal")) {
    field = equal_cores;
  } else {
    field = parse_number_between(text, 1, limits::cpus);
  }
}

std::string text_of(const std::optional<int>& field) {
  if (field == all_cores) return "all";
  if (field == equal_cores) return "equal";
  return field ? std::to_string(*field) : "";
}

template <auto Field>
constexpr PlacementOption option_for(PlacementOption option) {
  option.set = [](PlanOptions& options, std::string_view text) {
    parse_into(options.*Field, text);
  };
  option.get = [](const PlanOptions& options) { return text_of(options.*Field); };
  option.reset = [](PlanOptions& options) { options.*Field = PlanOptions().*Field; };
  return option;
}

void reset_gpus(PlanOptions& options) {
  options.gpus.clear();
  options.gpu_indexes.clear();
}

/// An item is a PCI address, or an index as `rankfit topo` prints it: "1" or "GPU1".
void set_gpus(PlanOptions& options, std::string_view list) {
  reset_gpus(options);
  for (const std::string_view item : parse_items(list)) {
    const std::string_view digits = is_word(item.substr(0, 3), "gpu") ? item.substr(3) : item;
    if (parse_integer<long long>(digits)) {
      options.gpu_indexes.push_back(parse_number_between(digits, 0, limits::devices - 1));
    } else {
      options.gpus.push_back(GpuId::parse(item));
    }
  }
}

std::string get_gpus(const PlanOptions& options) {
  std::string list;
  for (const GpuId& id : options.gpus) add_item(list, ",", to_string(id));
  for (const int index : options.gpu_indexes) add_item(list, ",", std::to_string(index));
  return list;
}

constexpr std::array option_table{
    option_for<&PlanOptions::cpus>(
        {"cpus", "LIST|all", "Use only these CPUs, given as OS numbers such as 0-7,64-71"}),
    option_for<&PlanOptions::reserve>({.name = "reserve",
                                       .value_name = "LIST",
                                       .help = "Leave out the cores that these CPUs are on",
                                       .is_list = true}),
    PlacementOption{"gpus", "IDS", "Use only these GPUs, by PCI address or by index in topo",
                    OptionScope::node, set_gpus, get_gpus, reset_gpus, true},
    option_for<&PlanOptions::nics>({.name = "nics",
                                    .value_name = "IDS|NAMES",
                                    .help = "Use only these NICs",
                                    .is_list = true}),
    option_for<&PlanOptions::cores_per_rank>({"cores-per-rank", "N|equal|all",
                                              "Cores for each rank (default: as many as possible)",
                                              OptionScope::rank}),
    option_for<&PlanOptions::gpus_per_rank>(
        {"gpus-per-rank", "N|all", "GPUs for each rank (default: 1)", OptionScope::rank}),
    option_for<&PlanOptions::nics_per_rank>(
        {"nics-per-rank", "N|all", "NICs for each rank (default: 1)", OptionScope::rank}),
    option_for<&PlanOptions::no_smt>({"no-smt", "", "Use one thread of each core"}),
    option_for<&PlanOptions::oversubscribe>(
        {"oversubscribe", "", "Allow more ranks than threads or slots"}),
    option_for<&PlanOptions::map_by>(
        {"map-by", "PATTERN", "Map by a level, or by a pattern: ppr:N:LEVEL[,N:LEVEL...][:PE=n]"}),
    option_for<&PlanOptions::rank_by>(
        {"rank-by", "slot|node|LEVEL", "Number the ranks round-robin over these objects"}),
    option_for<&PlanOptions::bind_to>(
        {"bind-to", "none|LEVEL", "Bind each rank to one object of this level, such as a socket"})};

}  // namespace

std::span<const PlacementOption> placement_options() { return option_table; }

const PlacementOption* find_placement_option(std::string_view name) {
  const std::string dashed = with_dashes(name);
  const auto* const option = std::ranges::find(option_table, dashed, &PlacementOption::name);
  return option == option_table.end() ? nullptr : option;
}

void set_option(PlanOptions& options, const OptionSetting& setting) {
  const PlacementOption* const option = find_placement_option(setting.name);
  if (option == nullptr) {
    std::array<std::string_view, option_table.size()> known;
    std::ranges::transform(option_table, known.begin(), &PlacementOption::name);
    refuse("there is no option {}{}", in_quotes(setting.name), suggestion(setting.name, known));
  }
  if (setting.value.empty()) return option->reset(options);
  in_context(spell(options.style, option->name), [&] { option->set(options, setting.value); });
}

std::vector<OptionSetting> settings_of(const PlanOptions& options) {
  std::vector<OptionSetting> settings;
  for (const PlacementOption& option : option_table) {
    if (std::string value = option.get(options); !value.empty())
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
  for (const PlacementOption& option : option_table) {
    if (option.scope == OptionScope::rank) option.reset(shared);
  }
  return to_line(shared);
}

void require_agreement(const RankOptions& one, const RankOptions& other, OptionStyle style) {
  if (one.line == other.line) return;
  const PlanOptions ours = options_from_line(one.line);
  const PlanOptions theirs = options_from_line(other.line);
  for (const PlacementOption& option : option_table) {
    const auto shown = [&](const PlanOptions& options) {
      const std::string value = option.get(options);
      return value.empty() ? "not given" : in_quotes(value);
    };
    if (option.get(ours) == option.get(theirs)) continue;
    fail(ErrorKind::preflight,
         "ranks {} and {} share a node, so they must agree on {}; it is {} for one and {} for the "
         "other",
         one.rank, other.rank, spell(style, option.name), shown(ours), shown(theirs));
  }
}

}  // namespace rankfit
