#include "api/plan.hpp"

#include <filesystem>
#include <map>
#include <rankfit/load_topology.hpp>
#include <utility>

#include "api/input_files.hpp"
#include "backends/process/ancestry.hpp"
#include "base/posix/process_environment.hpp"
#include "core/job/near.hpp"
#include "core/options/spelling.hpp"

namespace rankfit::api {
namespace {

/// A machine is read only if some host has it.
std::vector<Host> with_machines(std::vector<HostEntry> entries, const Settings& given,
                                const std::optional<Topology>& usual) {
  const auto load = [&](const std::string& source) {
    if (source.empty()) return usual ? *usual : chosen_topology(given->topology, Links::read);
    return in_context(printable(given->hostfile), [&] {
      return load_topology(source, std::filesystem::path(given->hostfile).parent_path());
    });
  };
  std::map<std::string, Topology> topologies;
  std::vector<Host> hosts;
  for (HostEntry& entry : entries) {
    if (!topologies.contains(entry.topology))
      topologies.emplace(entry.topology, load(entry.topology));
    hosts.push_back(
        {std::move(entry.name), topologies.at(entry.topology), entry.slots, entry.max_slots});
  }
  return hosts;
}

PlannedJob plan_in_this_process(
    const StartedProcess& process, const Call& call,
    const std::function<Plan(RankSources&, const PlaceOptions&)>& make) {
  OwnSources own(process, call);
  RankSources& sources = own.get();
  const Defaults defaults =
      read_defaults(process.inherited)
          .for_node({process.host, [&] { return sources.topology(); }}, call.given);
  PlannedJob job =
      plan_with_defaults({{process.host, sources.topology()}}, call.given, defaults,
                         [&](const PlaceOptions& options) { return make(sources, options); });
  job.seen = observe_worker(sources, job.settings->placement).devices;
  job.gpu_variables = gpu_variables_in(process.inherited);
  return job;
}

}  // namespace

PlannedJob plan(const Settings& given, std::optional<int> ranks,
                const std::vector<Program>& programs, const std::optional<Topology>& machine) {
  if (given->hostfile.empty())
    return plan_on(unnamed_hosts(given->nodes.value_or(1)), false, ranks, given, programs, machine);
  const OptionStyle style = given->placement.style;
  if (given->nodes)
    refuse("give {} or {}, not both", spell(style, "nodes"), spell(style, "hostfile"));
  return plan_on(parse_file(given->hostfile, parse_hostfile), true, ranks, given, programs,
                 machine);
}

PlannedJob plan_on(std::vector<HostEntry> hosts, bool are_named, std::optional<int> ranks,
                   const Settings& given, const std::vector<Program>& programs,
                   const std::optional<Topology>& machine) {
  const std::vector<Host> loaded = with_machines(std::move(hosts), given, machine);
  // Hosts without names are copies of a described machine, or else of this host.
  std::optional<std::string> site_name;
  if (!are_named)
    site_name =
        machine || !given->topology.empty() ? loaded.front().topology.facts().name : host_name();
  return plan_on_hosts(loaded, ranks, programs, given, read_defaults(process_environment()),
                       site_name);
}

PlannedJob plan_workers(const Call& call, std::optional<int> count) {
  const StartedProcess process = this_process();
  return plan_in_this_process(process, call, [&](RankSources& sources, PlaceOptions options) {
    stay_inside_outer_run(process, "", sources, options);
    return rankfit::plan_workers(sources, count, options);
  });
}

PlacedRank place_near(const Call& call, std::string_view gpu) {
  const StartedProcess process = this_process();
  const auto near = [&](RankSources& sources, const PlaceOptions& options) {
    return plan_near(sources, gpu, options, hides_gpus(process.inherited));
  };
  return plan_in_this_process(process, call, near).placed_rank(0);
}

}  // namespace rankfit::api
