#include "api/site/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/site/fitting.hpp"
#include "backends/process/ancestry.hpp"
#include "base/posix/process_environment.hpp"

namespace rankfit {

HostNames host_names(bool hosts_are_named, bool machine_is_described) {
  if (hosts_are_named) return HostNames::own;
  return machine_is_described ? HostNames::machine : HostNames::this_host;
}

Plan plan_with_defaults(const Defaults& defaults, const PlanOptions& options, const Planner& make) {
  Plan job;
  const FittedDefaults fitted = fit_defaults(
      defaults, [&](const Defaults& some) { job = make(with_defaults(options, some)); });
  job.findings.insert(job.findings.end(), fitted.notes.begin(), fitted.notes.end());
  return job;
}

Plan plan_with_defaults(const std::vector<Host>& hosts, HostNames names, const PlanOptions& options,
                        std::span<const OptionSetting> given, const Planner& make) {
  const DefaultSources sources(process_environment());
  const auto defaults_of = [&](const Host& host) {
    std::string name = host.name;
    if (names == HostNames::this_host) name = host_name();
    if (names == HostNames::machine) name = host.topology.facts().name;
    return placement_defaults(sources.for_node({name, [&] { return host.topology; }}, given));
  };
  const Defaults defaults = defaults_of(hosts.front());
  Plan job = plan_with_defaults(defaults, options, make);
  if (names != HostNames::own) return job;
  const auto other =
      std::ranges::find_if(hosts, [&](const Host& host) { return defaults_of(host) != defaults; });
  if (other != hosts.end()) {
    job.findings.push_back({"defaults-differ",
                            Severity::note,
                            {},
                            fmt::format("all hosts are planned with the defaults of {}, but {} has "
                                        "others; plan each kind of host separately",
                                        hosts.front().name, other->name)});
  }
  return job;
}

}  // namespace rankfit
