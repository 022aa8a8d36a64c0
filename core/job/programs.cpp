#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "core/job/hosts.hpp"
#include "core/job/program_hosts.hpp"
#include "core/job/spread.hpp"
#include "core/node/cpus/pool.hpp"
#include "core/node/pattern/mapper.hpp"

namespace rankfit {
namespace {

PlanOptions options_of(const Program& program, PlanOptions options) {
  if (program.cores_per_rank) options.cores_per_rank = program.cores_per_rank;
  options.gpus_per_rank = program.gpus_per_rank.value_or(options.gpus_per_rank);
  options.nics_per_rank = program.nics_per_rank.value_or(options.nics_per_rank);
  if (!program.map_by.empty()) options.map_by = program.map_by;
  return options;
}

/// The ranks that the programs so far have on each host. Hosts that are filled alike share a list.
class HostRanks {
 public:
  HostRanks(const std::vector<Host>& hosts, const PlanOptions& options)
      : hosts_(hosts), options_(options), lists_(1), list_of_host_(hosts.size(), 0) {}

  /// Adds `counts[host]` ranks to each host, which are still to be given their CPUs.
  void add_unbound(const PlanOptions& program, std::span<const int> counts) {
    add(counts, [&](int host, RankList& ranks) {
      RankFacts rank = unbound_rank(hosts_[host].topology, program);
      rank.rank = ranks.size();
      ranks.add(std::move(rank), counts[host]);
    });
  }

  /// Maps a program by its pattern onto the cores that are left. Returns the ranks that each host
  /// got.
  std::vector<int> add_mapped(const PlanOptions& program, int total) {
    Mapping mapping = parse_mapping(program);
    if (mapping.pattern.round_robin) refuse("this program needs a pattern such as ppr:2:socket");
    if (mapping.bind_to.value_or(Level::core) != Level::core)
      refuse("programs that share nodes can only be bound to cores");
    mapping.pattern.pe = mapping.pattern.pe.value_or(1);
    const auto with_mapper = [&](int host, auto use) {
      const Topology& topology = hosts_[host].topology;
      const NodeGpus gpus =
          gpus_seen_by(topology, empty_node_request(topology, 1, program).ranks, program);
      const CpuSet free = free_cpus(host);
      if (!free.empty()) use(PatternMapper(topology, gpus, free, mapping));
    };

    const Classes alike = kinds();
    std::vector<NodeRoom> rooms(hosts_.size());
    std::vector<int> taken;
    for (int host = 0; host < std::ssize(hosts_); ++host) {
      const int first = alike.first[alike.of[host]];
      rooms[host] = rooms[first];
      if (host == first)
        with_mapper(host,
                    [&](const PatternMapper& mapper) { rooms[host].by_default = mapper.room(); });
      taken.push_back(of(host).size());
    }
    std::vector<int> counts = fill_in_turn(hosts_, rooms, taken, total, program);
    add(counts, [&](int host, RankList& ranks) {
      RankFacts rank = unbound_rank(hosts_[host].topology, program);
      rank.request.cores.reset();
      with_mapper(host, [&](const PatternMapper& mapper) {
        for (Binding& binding : mapper.cpus(counts[host])) {
          rank.rank = ranks.size();
          rank.process.cpus = std::move(binding.cpus);
          ranks.add(rank, 1);
        }
      });
    });
    return counts;
  }

  [[nodiscard]] Classes kinds() const { return alike_hosts(hosts_, list_of_host_); }
  [[nodiscard]] const RankList& of(int host) const { return lists_[list_of_host_[host]]; }

 private:
  template <class Append>
  void add(std::span<const int> counts, Append append) {
    const Classes alike = kinds();
    std::map<std::pair<int, int>, int> longer_lists;
    for (int host = 0; host < std::ssize(hosts_); ++host) {
      if (counts[host] == 0) continue;
      const auto [entry, is_new] =
          longer_lists.try_emplace({alike.of[host], counts[host]}, lists_.size());
      if (is_new) {
        RankList ranks = of(host);
        append(host, ranks);
        lists_.push_back(std::move(ranks));
      }
      list_of_host_[host] = entry->second;
    }
  }

  [[nodiscard]] CpuSet free_cpus(int host) const {
    const Topology& topology = hosts_[host].topology;
    CpuSet free = usable_cpus(topology, topology.allowed_cpus(), options_);
    for (const RankFacts& rank : of(host).entries()) free = free - rank.process.cpus;
    return free;
  }

  const std::vector<Host>& hosts_;
  const PlanOptions& options_;
  std::vector<RankList> lists_;
  std::vector<int> list_of_host_;
};

int total_ranks(const std::vector<Program>& programs) {
  if (programs.empty()) refuse("a plan needs at least one program");
  std::int64_t total = 0;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    in_context(fmt::format("program {}", index), [&] {
      check_ranks(programs[index].ranks);
      check_ranks(total += programs[index].ranks);
      if (programs[index].map_by.empty() != programs.front().map_by.empty())
        refuse("either every program has a pattern such as ppr:2:socket, or none has");
    });
  }
  return static_cast<int>(total);
}

}  // namespace

Plan plan_programs(const std::vector<Host>& hosts, const std::vector<Program>& programs,
                   const PlanOptions& options) {
  const int total = total_ranks(programs);
  const bool by_patterns = !programs.front().map_by.empty();
  RankCounts divided;
  if (!by_patterns) {
    std::vector<Demand> demands;
    demands.reserve(programs.size());
    for (const Program& program : programs)
      demands.push_back({program.ranks, request_in(options_of(program, options))});
    divided = divide_programs(hosts, rooms_of(hosts, with_request(options, {})), demands, options);
  }

  HostRanks filled(hosts, options);
  int numbered = 0;
  std::vector<std::vector<int>> numbers(hosts.size());
  for (std::size_t index = 0; index < programs.size(); ++index) {
    in_context(fmt::format("program {}", index), [&] {
      const PlanOptions own = options_of(programs[index], options);
      const std::vector<int> counts =
          by_patterns ? filled.add_mapped(own, programs[index].ranks) : std::move(divided[index]);
      if (!by_patterns) filled.add_unbound(own, counts);
      number_ranks(counts, parse_mapping(own).rank_by, numbered, numbers);
    });
  }
  const Classes kinds = filled.kinds();
  const std::vector<Plan> plans = plan_kinds(hosts, kinds, [&](int host) {
    return NodeRequest{hosts[host].topology, filled.of(host), CpuPolicy::widen, options,
                       by_patterns};
  });
  return assemble(hosts, kinds, plans, numbers, total);
}

}  // namespace rankfit
