#include "core/job/planned_job.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "core/audit/finding_table.hpp"
#include "core/job/workers.hpp"
#include "core/options/fitting.hpp"
#include "core/rank_findings.hpp"

namespace rankfit {

const Host& PlannedJob::host_of(const Placement& rank) const {
  return hosts.at(index_of_host.at(rank.host));
}

PlacedRank PlannedJob::placed_rank(int index) const {
  if (index < 0 || index >= std::ssize(plan.ranks))
    refuse("there is no placement {} among {}", index, plan.ranks.size());
  PlacedRank rank{
      .placement = plan.ranks[index], .gpu_variables = gpu_variables, .given = settings.given()};
  rank.placement.findings = findings_for(plan, rank.placement);
  if (hosts.empty()) return rank;
  const Topology& topology = host_of(rank.placement).topology;
  rank.seen = seen ? *seen : gpus_as_planned(topology, settings->placement);
  rank.cores = placed_cores(topology, rank.placement.cpus);
  return rank;
}

PlannedJob plan_with_defaults(std::vector<Host> hosts, const Settings& given,
                              const Defaults& defaults, const Planner& make) {
  PlannedJob job;
  const FittedDefaults fitted = fit_defaults(given, defaults, [&](const Settings& settings) {
    job.plan = make(settings.place_options(CpuPolicy::divide));
  });
  job.settings = given.with(fitted.kept);
  job.plan.findings.insert(job.plan.findings.end(), fitted.notes.begin(), fitted.notes.end());
  job.hosts = std::move(hosts);
  for (std::size_t index = 0; index < job.hosts.size(); ++index)
    job.index_of_host.emplace(job.hosts[index].name, index);
  for (int index = 0; given->require_gpu && index < std::ssize(job.plan.ranks); ++index) {
    if (job.plan.ranks[index].gpus.empty()) require_gpu(job.placed_rank(index).placement);
  }
  return job;
}

PlannedJob plan_on_hosts(const std::vector<Host>& hosts, std::optional<int> ranks,
                         const std::vector<Program>& programs, const Settings& given,
                         const DefaultSources& defaults,
                         const std::optional<std::string>& site_name) {
  const auto defaults_of = [&](const Host& host) {
    return defaults.for_node({site_name.value_or(host.name), [&] { return host.topology; }}, given);
  };
  const Defaults of_first = defaults_of(hosts.front());
  PlannedJob job = plan_with_defaults(hosts, given, of_first, [&](const PlaceOptions& options) {
    require_choice_of_cpus(options);
    return programs.empty() ? plan(hosts, ranks, options.plan)
                            : plan_programs(hosts, programs, options.plan);
  });
  if (site_name) return job;
  const auto other =
      std::ranges::find_if(hosts, [&](const Host& host) { return defaults_of(host) != of_first; });
  if (other != hosts.end()) {
    job.plan.findings.push_back(
        finding_for("defaults-differ", {},
                    fmt::format("all hosts are planned with the defaults of {}, but {} has "
                                "others; plan each kind of host separately",
                                hosts.front().name, other->name)));
  }
  return job;
}

Program take_program(Settings& given) {
  if (!given->ranks) refuse("each program between the colons needs its own -n");
  const PlanOptions& options = given->placement;
  const auto if_given = [&](std::string_view name, std::optional<int> value) {
    return given.origin_of(name) == Origin::caller ? value : std::nullopt;
  };
  Program program{*given->ranks, options.map_by, if_given("cores-per-rank", options.cores_per_rank),
                  if_given("gpus-per-rank", options.gpus_per_rank),
                  if_given("nics-per-rank", options.nics_per_rank)};
  Settings rest(given.use());
  for (const Setting& setting : given.list()) {
    const Option& option = option_named(setting.name, setting.origin, given.use());
    if (option.scope == Scope::rank || option.name == "ranks") continue;
    // The program's pattern still keeps a site's from applying to the job.
    rest.set(option.name == "map-by" ? Setting{setting.name} : setting);
  }
  given = std::move(rest);
  return program;
}

}  // namespace rankfit
