#include <cstdlib>

#include "bindings/c/placement.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"
#include "core/launch/program_environment.hpp"

namespace rankfit::c {
namespace {

constexpr std::array gpu_variable_names{"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER",
                                        "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                        "GPU_DEVICE_ORDINAL",   "ZE_AFFINITY_MASK"};

Environment environment_from(const char* const* entries) {
  if (entries == nullptr) return process_environment();
  Environment environment;
  for (; *entries != nullptr; ++entries) add_entry(environment, *entries);
  return environment;
}

/// Ordinals count in the list that was visible when the placement was made. Where that has changed
/// since, it is restored first.
EnvironmentChanges changes_for(const PlacementState& state, Environment inherited,
                               const EnvironmentRequest& request) {
  EnvironmentChanges restored;
  for (const char* name : gpu_variable_names) {
    const auto value = lookup(state.gpu_variables, name);
    if (state.seen.gpus.empty() || value == lookup(inherited, name)) continue;
    restored.variables[name] = value;
    inherited.erase(name);
    if (value) inherited.emplace(name, *value);
  }
  EnvironmentChanges changes =
      state.node ? program_environment(*state.node, state.value.local_rank, inherited,
                                       state.launcher, request)
                 : program_environment(state.value, state.seen, inherited, request);
  changes.variables.merge(restored.variables);
  for (Finding& finding : changes.findings) finding.ranks = {state.value.rank};
  return changes;
}

}  // namespace

Environment current_gpu_variables() {
  Environment variables;
  for (const char* name : gpu_variable_names) {
    if (const char* value = std::getenv(name)) variables.emplace(name, value);
  }
  return variables;
}

}  // namespace rankfit::c

using namespace rankfit;
using namespace rankfit::c;

int rankfit_compute_environment(rankfit_placement* placement, const char* const inherited[],
                                const rankfit_options* options) {
  return status_of(placement, [&] {
    const PlacementState& state = usable(placement, "placement").state;
    if (state.seen.gpus.empty() && !state.value.gpus.empty()) {
      refuse(
          "a placement from an audit has no environment, because an audit does not keep each "
          "rank's visible GPUs");
    }
    Request request = request_of(state);
    for (const OptionSetting& setting : checked(options).settings) request.set(setting);
    const EnvironmentChanges changes =
        changes_for(state, environment_from(inherited), request.run.environment);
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
