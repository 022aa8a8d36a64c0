#include "core/options/fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <rankfit/collectives.hpp>

#include "core/audit/finding_table.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

using OptionNames = std::vector<std::string>;
using Trial = std::function<void(const Defaults& some)>;

OptionNames names_by_precedence(const Defaults& defaults) {
  OptionNames names;
  names.reserve(defaults.size());
  for (const Setting& one : std::views::reverse(defaults)) names.push_back(one.name);
  return names;
}

/// Why the attempt was refused, if it was.
std::optional<std::string> refusal_of(const Trial& attempt, const Defaults& defaults) {
  try {
    attempt(defaults);
    return std::nullopt;
  } catch (const CollectiveError& error) {
    // Ranks disagree on an option that only some of them have a default for.
    if (error.kind() != ErrorKind::input && error.kind() != ErrorKind::preflight) throw;
    return std::string(error.message());
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) throw;
    return error.what();
  }
}

auto find_default(const Defaults& defaults, const std::string& name) {
  return std::ranges::find(defaults, name, &Setting::name);
}

Finding dropped_note(const Setting& dropped, std::string_view refusal) {
  return finding_for(
      "default-dropped", {},
      fmt::format("{} from {} is left out: {}",
                  spell(OptionStyle::flags, dropped.name, dropped.value), dropped.source, refusal));
}

/// Usually one default is at fault, and the job may need the others in order to start at all.
std::optional<FittedDefaults> drop_one(const Defaults& defaults, const OptionNames& names,
                                       std::string_view refusal, const Trial& attempt) {
  for (const std::string& name : std::views::reverse(names)) {
    FittedDefaults fitted{defaults};
    if (const auto own = find_default(fitted.kept, name); own != fitted.kept.end()) {
      fitted.notes.push_back(dropped_note(*own, refusal));
      fitted.kept.erase(own);
    }
    if (!refusal_of(attempt, fitted.kept)) return fitted;
  }
  return std::nullopt;
}

FittedDefaults add_one_by_one(const Defaults& defaults, const OptionNames& names,
                              const Trial& attempt) {
  FittedDefaults fitted;
  attempt(fitted.kept);
  for (const std::string& name : names) {
    const auto own = find_default(defaults, name);
    Defaults more = fitted.kept;
    if (own != defaults.end()) more.insert(more.begin(), *own);
    const std::optional<std::string> refusal = refusal_of(attempt, more);
    if (!refusal) {
      fitted.kept = std::move(more);
    } else if (own != defaults.end()) {
      fitted.notes.push_back(dropped_note(*own, *refusal));
    }
  }
  return fitted;
}

FittedDefaults fit_after(std::string_view refusal, const Defaults& defaults,
                         const OptionNames& names, const Trial& attempt) {
  auto fitted = drop_one(defaults, names, refusal, attempt);
  return fitted ? *std::move(fitted) : add_one_by_one(defaults, names, attempt);
}

}  // namespace

FittedDefaults fit_defaults(const Settings& given, const Defaults& defaults,
                            const Attempt& attempt) {
  const Trial alone = [&](const Defaults& some) { attempt(given.with(some)); };
  if (defaults.empty()) return add_one_by_one(defaults, {}, alone);
  const std::optional<std::string> refusal = refusal_of(alone, defaults);
  if (!refusal) return {defaults};
  return fit_after(*refusal, defaults, names_by_precedence(defaults), alone);
}

FittedDefaults fit_defaults(Communicator& ranks, const Settings& given, const Defaults& defaults,
                            const Attempt& attempt) {
  const Trial together = [&](const Defaults& some) {
    agree(ranks, [&] { attempt(given.with(some)); });
  };
  const std::optional<std::string> refusal = refusal_of(together, defaults);
  if (!refusal) return {defaults};
  OptionNames names;
  for (const OptionNames& of_rank : all_gather(ranks, names_by_precedence(defaults))) {
    for (const std::string& name : of_rank) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return fit_after(*refusal, defaults, names, together);
}

}  // namespace rankfit
