#include "api/site/place.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <rankfit/collectives.hpp>

#include "api/site/fitting.hpp"
#include "base/text.hpp"
#include "topology/read_once.hpp"

namespace rankfit {
namespace {

Defaults defaults_of_program(const TopologySource& machine, const PlaceOptions& options,
                             std::span<const OptionSetting> given) {
  Defaults defaults = placement_defaults(live_defaults(machine, given));
  if (options.cpu_policy != CpuPolicy::keep) return defaults;
  std::erase_if(defaults, [](const Default& one) {
    return !one.setting.name.starts_with("gpus") && !one.setting.name.starts_with("nics");
  });
  return defaults;
}

PlaceOptions placing_with(PlaceOptions options, const Defaults& defaults) {
  options.plan = with_defaults(std::move(options.plan), defaults);
  return options;
}

}  // namespace

Placement place_with_defaults(Communicator& job, const TopologySource& source,
                              const DeviceSource& devices, const PlaceOptions& options,
                              std::span<const OptionSetting> given) {
  const MachineReadOnce machine(source);
  const Defaults defaults =
      agree(job, [&] { return defaults_of_program(machine, options, given); });
  const DevicesAskedOnce asked(devices);
  try {
    return place(job, machine, asked, placing_with(options, defaults));
  } catch (const CollectiveError& error) {
    if (error.kind() != ErrorKind::input && error.kind() != ErrorKind::preflight) throw;
  }
  // Each node drops only what fails there. If the job's own options fail, the last call says so.
  const std::unique_ptr<Communicator> node = job.split_by_node();
  FittedDefaults fitted = agree(job, [&] {
    try {
      return fit_defaults(*node, defaults, [&](const Defaults& some) {
        place_node(*node, machine, asked, placing_with(options, some));
      });
    } catch (const CollectiveError&) {
      return FittedDefaults();
    }
  });
  Placement placement = place(job, machine, asked, placing_with(options, fitted.kept));
  for (Finding& note : fitted.notes) {
    note.ranks = {placement.rank};
    if (options.log)
      options.log(note.severity, printable(fmt::format("rank {}: {}: {}", placement.rank, note.code,
                                                       note.message)));
    placement.findings.push_back(std::move(note));
  }
  return placement;
}

NodeOutcome place_node_with_defaults(Communicator& node, const TopologySource& source,
                                     const DeviceSource& devices, const PlaceOptions& options,
                                     std::span<const OptionSetting> given) {
  const MachineReadOnce machine(source);
  const Defaults defaults =
      agree(node, [&] { return defaults_of_program(machine, options, given); });
  const DevicesAskedOnce asked(devices);
  NodeOutcome outcome;
  const FittedDefaults fitted = fit_defaults(node, defaults, [&](const Defaults& some) {
    outcome = place_node(node, machine, asked, placing_with(options, some));
  });
  outcome.plan.findings.insert(outcome.plan.findings.end(), fitted.notes.begin(),
                               fitted.notes.end());
  return outcome;
}

}  // namespace rankfit
