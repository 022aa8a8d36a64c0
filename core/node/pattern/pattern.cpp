#include "core/node/pattern/pattern.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

struct LevelName {
  std::string_view name;
  Level level;
};

constexpr std::array<LevelName, 14> level_names{{{"node", Level::node},
                                                 {"socket", Level::socket},
                                                 {"skt", Level::socket},
                                                 {"package", Level::socket},
                                                 {"numa", Level::numa},
                                                 {"l3cache", Level::l3cache},
                                                 {"l2cache", Level::l2cache},
                                                 {"l1cache", Level::l1cache},
                                                 {"core", Level::core},
                                                 {"hwthread", Level::hwthread},
                                                 {"thread", Level::hwthread},
                                                 {"gpu", Level::gpu},
                                                 {"slot", Level::slot},
                                                 {"none", Level::none}}};

Level parse_level(std::string_view text, std::initializer_list<Level> excluded) {
  const std::string word = to_lower(trim(text));
  std::vector<std::string_view> known;
  std::string listed;
  std::optional<Level> found;
  for (const auto& [name, level] : level_names) {
    if (std::ranges::find(excluded, level) != excluded.end()) continue;
    known.push_back(name);
    if (name == to_string(level)) listed.append(listed.empty() ? "" : ", ").append(name);
    if (word.empty() || !name.starts_with(word)) continue;
    if (found && found != level)
      refuse("{} could be {} or {}", in_quotes(text), to_string(*found), name);
    found = level;
  }
  if (!found) refuse("{} is not one of {}{}", in_quotes(text), listed, suggestion(word, known));
  return *found;
}

int parse_count(std::string_view text, int limit) {
  const auto count = parse_integer<long long>(trim(text));
  if (!count || *count < 1) refuse("{} is not a count of 1 or more", in_quotes(text));
  if (*count > limit) refuse("{} is past the limit of {}", *count, limit);
  return static_cast<int>(*count);
}

void parse_modifier(std::string_view text, Pattern& pattern) {
  const std::vector<std::string_view> sides = split(text, '=');
  const std::string name = to_lower(sides.front());
  if (name == "oversubscribe") refuse("give --oversubscribe as an option of its own");
  if (name != "pe" || sides.size() != 2)
    refuse("{} is not PE=n; several levels are joined by commas", in_quotes(text));
  if (pattern.pe) refuse("PE is given twice");
  pattern.pe = parse_count(sides.back(), limits::cpus);
}

void parse_term(std::string_view text, Pattern& pattern) {
  const std::vector<std::string_view> fields = split(text, ':');
  if (fields.size() == 1 && text.find('=') != text.npos) return parse_modifier(text, pattern);
  if (fields.size() < 2) refuse("{} is not N:LEVEL, as in ppr:2:socket", in_quotes(text));
  const Pattern::Limit limit{parse_count(fields[0], limits::ranks),
                             parse_level(fields[1], {Level::slot, Level::none})};
  if (std::ranges::count(pattern.limits, limit.level, &Pattern::Limit::level) > 0) {
    refuse("{} is given twice", to_string(limit.level));
  }
  pattern.limits.push_back(limit);
  for (std::size_t field = 2; field < fields.size(); ++field)
    parse_modifier(fields[field], pattern);
}

void check_counts(const PlanOptions& options) {
  if (options.cores_per_rank.value_or(1) < 1) refuse("--cores-per-rank must be 1 or more");
  if (options.gpus_per_rank < all_devices) refuse("--gpus-per-rank must not be negative");
  if (options.nics_per_rank < all_devices) refuse("--nics-per-rank must not be negative");
}

}  // namespace

std::string_view to_string(Level level) {
  return std::ranges::find(level_names, level, &LevelName::level)->name;
}

Pattern parse_pattern(std::string_view text) {
  constexpr std::size_t longest = 1000;
  const std::size_t colon = text.find(':');
  Pattern pattern;
  if (colon != text.npos && text.size() <= longest &&
      to_lower(trim(text.substr(0, colon))) == "ppr") {
    for (const std::string_view term : split(text.substr(colon + 1), ','))
      parse_term(term, pattern);
  }
  if (pattern.limits.empty())
    refuse("{} is not a pattern such as ppr:2:socket or ppr:1:gpu:PE=4", in_quotes(text));
  return pattern;
}

Mapping parse_mapping(const PlanOptions& options) {
  check_counts(options);
  Mapping mapping;
  if (!options.map_by.empty())
    mapping.pattern = in_context("--map-by", [&] { return parse_pattern(options.map_by); });
  if (!options.rank_by.empty()) {
    mapping.rank_by =
        in_context("--rank-by", [&] { return parse_level(options.rank_by, {Level::none}); });
  }
  if (!options.bind_to.empty()) {
    mapping.bind_to = in_context(
        "--bind-to", [&] { return parse_level(options.bind_to, {Level::slot, Level::gpu}); });
  }
  std::optional<int>& pe = mapping.pattern.pe;
  if (pe && options.cores_per_rank && pe != options.cores_per_rank) {
    refuse("PE={} and --cores-per-rank {} disagree; give one of them", *pe,
           *options.cores_per_rank);
  }
  if (!pe) pe = options.cores_per_rank;
  const Level bound = mapping.bind_to.value_or(Level::core);
  if (pe && bound != Level::core && bound != Level::hwthread && bound != Level::none) {
    refuse(
        "--bind-to {} does not go with a number of cores for each rank; bind to core, or drop one "
        "of the two",
        to_string(bound));
  }
  return mapping;
}

}  // namespace rankfit
