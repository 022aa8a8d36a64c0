#include "base/posix/process_environment.hpp"
#include "bindings/c/placement.hpp"

using namespace rankfit;
using namespace rankfit::c;

namespace {

Environment environment_from(const char* const* entries) {
  if (entries == nullptr) return process_environment();
  Environment environment;
  for (; *entries != nullptr; ++entries) add_entry(environment, *entries);
  return environment;
}

}  // namespace

int rankfit_compute_environment(rankfit_placement* placement, const char* const inherited[],
                                const rankfit_options* options) {
  return status_of(placement, [&] {
    const EnvironmentChanges changes =
        environment_of(usable(placement, "placement").rank, environment_from(inherited),
                       checked(options).given.given());
    placement->variables.assign(changes.variables.begin(), changes.variables.end());
    placement->add_findings(changes.findings);
  });
}

int rankfit_variable_count(const rankfit_placement* placement) {
  return count_of(or_empty(placement).variables);
}

const char* rankfit_variable_name(const rankfit_placement* placement, int index) {
  return text_at(or_empty(placement).variables, index,
                 [](const auto& variable) -> const std::string& { return variable.first; });
}

const char* rankfit_variable_value(const rankfit_placement* placement, int index) {
  if (index < 0 || index >= rankfit_variable_count(placement)) return "";
  const std::optional<std::string>& value = placement->variables[index].second;
  return value ? value->c_str() : nullptr;
}
