#include "core/place_job.hpp"

#include <rankfit/collectives.hpp>
#include <utility>

#include "base/fail.hpp"
#include "core/options/fitting.hpp"
#include "core/options/placement_options.hpp"
#include "core/rank_findings.hpp"

namespace rankfit {

Defaults defaults_of_program(const DefaultSources& defaults, RankSources& sources,
                             const Settings& given) {
  if (given->nodes || !given->hostfile.empty()) refuse("nodes and hostfile are options of a plan");
  Defaults taken =
      defaults.for_node({sources.process().host, [&] { return sources.topology(); }}, given);
  if (!taken.empty() && given.place_options(CpuPolicy::keep).cpu_policy == CpuPolicy::keep) {
    std::erase_if(taken,
                  [](const Setting& one) { return find_placement_option(one.name)->chooses_cpus; });
  }
  return taken;
}

Placement place_job(Communicator& job, RankSources& sources, const Settings& given,
                    const std::function<DefaultSources()>& read_defaults, const LogCallback& log) {
  const auto all_defaults = [&] { return defaults_of_program(read_defaults(), sources, given); };
  const auto options_with = [&](const Defaults& defaults) {
    PlaceOptions options = given.with(defaults).place_options(CpuPolicy::keep);
    options.log = log;
    return options;
  };
  try {
    return place(job, sources, [&] { return options_with(all_defaults()); });
  } catch (const CollectiveError& error) {
    if (error.kind() != ErrorKind::input && error.kind() != ErrorKind::preflight) throw;
  }

  // Each node drops only what fails there. If the job's own options fail, the last call says so.
  const Defaults defaults = agree(job, all_defaults);
  const std::unique_ptr<Communicator> node = job.split_by_node();
  FittedDefaults fitted = agree(job, [&] {
    try {
      return fit_defaults(*node, given, defaults, [&](const Settings& settings) {
        place_node(*node, sources, settings.place_options(CpuPolicy::keep));
      });
    } catch (const CollectiveError&) {
      return FittedDefaults();
    }
  });
  Placement placement = place(job, sources, [&] { return options_with(fitted.kept); });
  for (Finding& note : fitted.notes) {
    note.ranks = {placement.rank};
    if (log) log_finding(placement.rank, note, log);
    placement.findings.push_back(std::move(note));
  }
  return placement;
}

}  // namespace rankfit
