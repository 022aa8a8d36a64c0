#include "core/pipeline.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/explain.hpp"
#include "core/exchange.hpp"
#include "core/node/empty_node.hpp"
#include "core/node/pattern/pattern.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/settings.hpp"
#include "core/options/spelling.hpp"
#include "core/rank_findings.hpp"
#include "core/serialization.hpp"

namespace rankfit {
namespace {

struct Observation {
  RankFacts facts;
  CpuPolicy policy = CpuPolicy::keep;
  std::string node_options;
  int slot = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(facts, policy, node_options, slot);
  }
};

Observation observe(int rank, RankSources& sources, const PlaceOptions& options) {
  return {observe_rank(rank, sources, options.plan), options.cpu_policy,
          node_options_line(options.plan)};
}

RankList agreed_ranks(std::vector<Observation> observations, OptionStyle style) {
  const Observation& first = observations.front();
  RankList ranks;
  for (Observation& other : observations) {
    if (other.policy != first.policy) {
      fail(ErrorKind::preflight, "ranks {} and {} share a node, so they must agree on {}",
           first.facts.rank, other.facts.rank,
           style == OptionStyle::flags ? "--keep-cpus and --cpus all" : "cpu_policy");
    }
    require_agreement({first.facts.rank, first.node_options},
                      {other.facts.rank, other.node_options}, style);
    ranks.add(std::move(other.facts), 1);
  }
  return ranks;
}

DecidedNode decide_for(RankList ranks, const RankSources& sources, const PlaceOptions& options) {
  if (options.cpu_policy != CpuPolicy::keep && parse_mapping(options.plan).rank_by == Level::node &&
      !options.plan.rank_by.empty()) {
    refuse("{} must be given to the launcher, because running ranks cannot change nodes",
           spell(options.plan.style, "rank-by", "node"));
  }
  const Topology topology =
      sources.topology(std::ranges::any_of(ranks.entries(), [](const RankFacts& rank) {
        return links_matter(rank.request.gpus, rank.devices.gpus.size());
      }));
  return DecidedNode({topology, std::move(ranks), options.cpu_policy, options.plan});
}

NodeOutcome outcome_of(DecidedNode node) {
  const Topology& topology = node.request.topology;
  NodeOutcome outcome{.pool_cores = static_cast<int>(topology.cores_of(node.decision.pool).size())};
  if (topology.knows_cores()) outcome.threads_per_core = topology.cores().front().cpus.size();
  for (const Placement& rank : node.decision.ranks) {
    RankFacts& facts = outcome.facts.emplace_back(node.request.ranks[rank.local_rank]);
    facts.rank = rank.rank;
    PlanOptions asked = with_request(node.request.options, facts.request);
    if (node.decision.kept_core_counts) asked.cores_per_rank = rank.cores;
    outcome.options.push_back(to_line(asked));
  }
  outcome.plan = explained_plan(std::move(node));
  return outcome;
}

/// For an outcome whose ranks have their local numbers, but came in another order.
NodeOutcome in_local_order(NodeOutcome outcome) {
  std::vector<std::string> options(outcome.options.size());
  for (Placement& rank : outcome.plan.ranks) {
    options[rank.rank] = std::move(outcome.options[rank.local_rank]);
    rank.local_rank = rank.rank;
  }
  outcome.options = std::move(options);
  std::ranges::sort(outcome.plan.ranks, {}, &Placement::rank);
  std::ranges::sort(outcome.facts, {}, &RankFacts::rank);
  for (Finding& finding : outcome.plan.findings) std::ranges::sort(finding.ranks);
  return outcome;
}

std::vector<Placement> with_own_findings(Plan plan) {
  for (Placement& rank : plan.ranks) rank.findings = findings_for(plan, rank);
  return std::move(plan.ranks);
}

}  // namespace

RankFacts observe_rank(int rank, RankSources& sources, const PlanOptions& options) {
  return {rank, sources.process(), sources.devices(options), request_in(options)};
}

// Only a node's first rank reads the machine and decides. Between nodes, ranks tell one another
// only whether they failed, so what a rank receives does not grow with the job.
Placement place(Communicator& job, RankSources& sources,
                const std::function<PlaceOptions()>& read_options) {
  PlaceOptions options;
  Observation own = agree(job, [&] {
    options = read_options();
    return observe(job.rank(), sources, options);
  });
  const std::unique_ptr<Communicator> node = job.split_by_node();
  return agree(job, [&] {
    auto shards = on_first_rank(*node, std::move(own), [&](std::vector<Observation> all) {
      return with_own_findings(explained_plan(
          decide_for(agreed_ranks(std::move(all), options.plan.style), sources, options)));
    });
    Placement placement = scatter(*node, std::move(shards));
    if (options.require_gpu) require_gpu(placement);
    if (options.log) log_placement(placement, options.log);
    return placement;
  });
}

Placement place(Communicator& job, const TopologySource& machine, const DeviceSource& devices,
                const PlaceOptions& options) {
  RankSources sources(machine, devices);
  return place(job, sources, [&] {
    if (options.settings.empty()) return options;
    PlaceOptions resolved = Settings(options).place_options(options.cpu_policy);
    resolved.log = options.log;
    return resolved;
  });
}

NodeOutcome place_node(Communicator& node, RankSources& sources, const PlaceOptions& options,
                       int slot) {
  Observation own = agree(node, [&] { return observe(node.rank(), sources, options); });
  own.slot = slot;
  return broadcast(node, on_first_rank(node, std::move(own), [&](std::vector<Observation> all) {
                     std::ranges::stable_sort(all, {}, &Observation::slot);
                     return in_local_order(outcome_of(decide_for(
                         agreed_ranks(std::move(all), options.plan.style), sources, options)));
                   }));
}

NodeOutcome place_copies(RankFacts facts, std::optional<int> count, const RankSources& sources,
                         const PlaceOptions& options) {
  facts.process.launcher_local_size.reset();
  if (!count) {
    NodeRequest alone{sources.topology(), {}, options.cpu_policy, options.plan};
    alone.ranks.add(facts, 1);
    count = room_for(alone).by_default;
  }
  RankList ranks;
  ranks.add(std::move(facts), *count);
  return outcome_of(decide_for(std::move(ranks), sources, options));
}

}  // namespace rankfit
