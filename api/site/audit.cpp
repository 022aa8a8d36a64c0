#include "api/site/audit.hpp"

#include "api/site/defaults.hpp"
#include "api/site/fitting.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {

Audit audit_with_defaults(const Topology& topology, const std::vector<RankState>& states,
                          const AuditOptions& options, const Defaults& defaults) {
  Audit result;
  const auto attempt = [&](const Defaults& some) {
    std::vector<RankState> asking = states;
    for (RankState& state : asking) {
      const PlanOptions own = state.options.value_or(options.plan);
      state.options = with_defaults(own, some);
      for (const OptionSetting& setting : settings_of(own)) set_option(*state.options, setting);
    }
    result = audit(topology, asking, options);
  };
  const FittedDefaults fitted = fit_defaults(defaults, attempt);
  result.plan.findings.insert(result.plan.findings.end(), fitted.notes.begin(), fitted.notes.end());
  return result;
}

}  // namespace rankfit
