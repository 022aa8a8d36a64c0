#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/table.hpp"
#include "core/options/values.hpp"

namespace rankfit {
namespace {

bool is_offered(const Option& option, Origin origin, Use use) {
  if (origin == Origin::built_in) return option.uses.has(use);
  return option.origins.has(origin) && (origin != Origin::caller || option.uses.has(use));
}

}  // namespace

const Option* find_option(std::string_view name, Origin origin, Use use) {
  const std::string dashed = with_dashes(name);
  const std::span<const Option> table = option_table();
  const auto found = std::ranges::find_if(table, [&](const Option& option) {
    return option.name == dashed && is_offered(option, origin, use);
  });
  return found == table.end() ? nullptr : &*found;
}

const Option& option_named(std::string_view name, Origin origin, Use use) {
  if (const Option* const option = find_option(name, origin, use)) return *option;
  if (origin == Origin::site && find_option(name, Origin::user, use) != nullptr)
    refuse("{} is an option of one launch, and cannot be a site's default", name);

  if (origin == Origin::user && find_option(name, Origin::site, use) != nullptr)
    refuse("only the site's file can set {}", name);

  // A program is answered in its own spelling.
  const bool underscores =
      origin == Origin::caller && use == Use::library && name.find('-') == name.npos;
  std::vector<std::string> names;
  for (const Option& option : option_table()) {
    if (!is_offered(option, origin, use)) continue;
    std::ranges::replace(names.emplace_back(option.name), '-', underscores ? '_' : '-');
  }
  const std::vector<std::string_view> known(names.begin(), names.end());
  refuse("there is no option {}{}", in_quotes(name), suggestion(name, known));
}

}  // namespace rankfit
