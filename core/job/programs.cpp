#include <algorithm>
#include <deque>
#include <map>

#include "base/fail.hpp"
#include "core/job/hosts.hpp"
#include "core/job/node_planner.hpp"
#include "core/job/spread.hpp"
#include "core/node/pool.hpp"

namespace rankfit {
namespace {

/// The seats that the programs so far have on each host.
class ProgramSeats {
 public:
  ProgramSeats(const std::vector<Host>& hosts, const PlanOptions& options)
      : hosts_(hosts), options_(options), seats_(1), history_(hosts.size(), 0) {}

  /// Returns the ranks that each host got.
  std::vector<int> add(const Program& program) {
    PlanOptions options = options_;
    options.map_by = program.map_by;
    if (program.map_by.empty()) refuse("it needs a pattern such as ppr:2:socket");
    Mapping mapping = parse_mapping(options);
    if (mapping.bind_to.value_or(Level::core) != Level::core)
      refuse("programs that share nodes are bound to cores");
    mapping.pattern.pe = mapping.pattern.pe.value_or(1);

    const Classes kinds = alike_hosts(hosts_, history_);
    std::deque<std::optional<NodePlanner>> planners(kinds.count());
    std::vector<int> room;
    std::vector<int> taken;
    for (int host = 0; host < std::ssize(hosts_); ++host) {
      std::optional<NodePlanner>& planner = planners[kinds.of[host]];
      if (const CpuSet free = host == kinds.first[kinds.of[host]] ? free_cpus(host) : CpuSet();
          !free.empty()) {
        planner.emplace(hosts_[host].topology, free, mapping, options);
      }
      room.push_back(planner ? planner->natural_ranks() : 0);
      taken.push_back(static_cast<int>(seats_[history_[host]].size()));
    }
    std::vector<int> counts =
        fill_in_turn(hosts_, room, taken, program.ranks, options.oversubscribe);

    std::map<std::pair<int, int>, int> next_history;
    for (int host = 0; host < std::ssize(hosts_); ++host) {
      if (counts[host] == 0) continue;
      const auto [entry, is_new] =
          next_history.try_emplace({kinds.of[host], counts[host]}, seats_.size());
      if (is_new) {
        std::vector<Seat> seats = seats_[history_[host]];
        std::ranges::move(planners[kinds.of[host]]->seats(counts[host]), std::back_inserter(seats));
        seats_.push_back(std::move(seats));
      }
      history_[host] = entry->second;
    }
    return counts;
  }

  [[nodiscard]] Classes kinds() const { return alike_hosts(hosts_, history_); }
  [[nodiscard]] const std::vector<Seat>& of(int host) const { return seats_[history_[host]]; }

 private:
  [[nodiscard]] CpuSet free_cpus(int host) const {
    const Topology& topology = hosts_[host].topology;
    CpuSet free = usable_cpus(topology, topology.allowed_cpus(), options_);
    for (const Seat& seat : of(host)) free = free - seat.cpus;
    return free;
  }

  const std::vector<Host>& hosts_;
  const PlanOptions& options_;
  std::vector<std::vector<Seat>> seats_;  // each distinct filling of a node
  std::vector<int> history_;              // each host's index into seats_
};

}  // namespace

Plan plan_programs(const std::vector<Host>& hosts, const std::vector<Program>& programs,
                   const PlanOptions& options) {
  if (programs.empty()) refuse("a plan needs at least one program");
  PlanOptions whole_job = options;
  whole_job.map_by = "ppr:1:node";  // so that the findings speak of patterns
  const Mapping mapping = parse_mapping(whole_job);
  ProgramSeats filled(hosts, options);
  int total = 0;
  std::vector<std::vector<int>> numbers(hosts.size());
  for (std::size_t index = 0; index < programs.size(); ++index) {
    in_context(fmt::format("program {}", index), [&] {
      check_ranks(programs[index].ranks);
      check_ranks(std::int64_t{total} + programs[index].ranks);
      number_ranks(filled.add(programs[index]), mapping.rank_by, total, numbers);
    });
  }
  const Classes kinds = filled.kinds();
  std::vector<Plan> plans(kinds.count());
  for (const int host : kinds.first) {
    std::vector<Seat> seats = filled.of(host);
    if (seats.empty()) continue;
    const NodePlanner planner(hosts[host].topology, hosts[host].topology.allowed_cpus(), mapping,
                              whole_job);
    planner.repick_gpus(seats);
    plans[kinds.of[host]] = planner.finish(seats);
  }
  return assemble(hosts, kinds, plans, numbers, total);
}

}  // namespace rankfit
