#include "core/node/pattern/pattern.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/options/spelling.hpp"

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
    if (name == to_string(level)) add_item(listed, ", ", name);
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
  if (name == "oversubscribe") refuse("oversubscribe is an option of its own");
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

/// Open MPI's "socket" or "numa:PE=4", where "slot" means the cores in order.
Pattern parse_round_robin(std::string_view text) {
  const std::vector<std::string_view> fields = split(text, ':');
  const Level level = parse_level(fields.front(), {Level::none});
  Pattern pattern{.limits = {{0, level == Level::slot ? Level::core : level}}, .round_robin = true};
  for (std::size_t field = 1; field < fields.size(); ++field)
    parse_modifier(fields[field], pattern);
  return pattern;
}

Pattern parse_pattern(std::string_view text) {
  constexpr std::size_t longest = 1000;
  const std::size_t colon = text.find(':');
  const bool is_ppr = to_lower(trim(text.substr(0, colon))) == "ppr";
  if (!is_ppr && text.size() <= longest) return parse_round_robin(text);
  Pattern pattern;
  if (colon != text.npos && text.size() <= longest) {
    for (const std::string_view term : split(text.substr(colon + 1), ','))
      parse_term(term, pattern);
  }
  if (pattern.limits.empty())
    refuse("{} is not a pattern such as ppr:2:socket or ppr:1:gpu:PE=4", in_quotes(text));
  return pattern;
}

/// Mapping by a level alone also numbers the ranks in turn over it. Over nodes, that is all it
/// does. Shares of several cores cannot go round single cores, so they are laid over the node in
/// order.
void complete_round_robin(Mapping& mapping, bool has_rank_by) {
  Level& level = mapping.pattern.limits.front().level;
  if (!has_rank_by && level != Level::core && level != Level::hwthread) mapping.rank_by = level;
  if (level == Level::node) {
    mapping.pattern.limits.clear();
  } else if (mapping.pattern.pe && (level == Level::core || level == Level::hwthread)) {
    level = Level::node;
  }
}

}  // namespace

std::string_view to_string(Level level) {
  return std::ranges::find(level_names, level, &LevelName::level)->name;
}

Mapping parse_mapping(const PlanOptions& options) {
  const OptionStyle style = options.style;
  Mapping mapping{.oversubscribe = options.oversubscribe, .style = style};
  if (!options.map_by.empty())
    mapping.pattern =
        in_context(spell(style, "map-by"), [&] { return parse_pattern(options.map_by); });
  if (!options.rank_by.empty()) {
    mapping.rank_by = in_context(spell(style, "rank-by"),
                                 [&] { return parse_level(options.rank_by, {Level::none}); });
  }
  if (!options.bind_to.empty()) {
    mapping.bind_to = in_context(spell(style, "bind-to"), [&] {
      return parse_level(options.bind_to, {Level::slot, Level::gpu});
    });
  }
  std::optional<int>& pe = mapping.pattern.pe;
  if (const std::optional<int> cores = options.cores_per_rank; cores > 0) {
    if (pe && pe != cores)
      refuse("PE={} and {} disagree; give one of them", *pe,
             spell(style, "cores-per-rank", *cores));
    pe = cores;
  } else if (cores && !options.map_by.empty()) {
    refuse("{} takes a number of cores for each rank, not 'equal' or 'all'",
           spell(style, "map-by"));
  }
  const Level bound = mapping.bind_to.value_or(Level::core);
  if (pe && bound != Level::core && bound != Level::hwthread && bound != Level::none) {
    refuse(
        "{} cannot be combined with a number of cores for each rank; bind to core, or drop one of "
        "the two",
        spell(style, "bind-to", to_string(bound)));
  }
  if (mapping.pattern.round_robin) complete_round_robin(mapping, !options.rank_by.empty());
  return mapping;
}

void check_counts(const RankRequest& request, OptionStyle style) {
  if (request.cores == 0 || request.cores.value_or(1) < equal_cores)
    refuse("{} must be 1 or more", spell(style, "cores-per-rank"));
  if (request.gpus < all_devices) refuse("{} must not be negative", spell(style, "gpus-per-rank"));
  if (request.nics < all_devices) refuse("{} must not be negative", spell(style, "nics-per-rank"));
}

}  // namespace rankfit
