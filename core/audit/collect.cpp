#include "core/audit/collect.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "core/audit/wire.hpp"
#include "core/exchange.hpp"

namespace rankfit {
namespace {

/// Only the first rank of a node has one.
struct AuditedNode {
  ShownNode node;
  NodeLayout layout;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node.host, node.ranks, layout);
  }
};

AuditedNode laid_out(const Topology& topology, const std::vector<RankReport>& ranks,
                     const AuditRequest& request) {
  AuditedNode audited{{ranks.front().state.process.host}, lay_out_node(topology, ranks, request)};
  for (const RankReport& rank : ranks) audited.node.ranks.push_back(rank.state.rank);
  return audited;
}

/// Also lists, for each layout that is to be drawn, the rank that holds its first node's machine.
JobReport assemble(std::vector<std::unique_ptr<AuditedNode>> by_rank,
                   std::vector<int>& drawing_ranks) {
  JobReport report;
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (!by_rank[rank]) continue;
    ShownNode& node = report.nodes.emplace_back(std::move(by_rank[rank]->node));
    node.layout = report.intern(std::move(by_rank[rank]->layout));
    if (node.layout == std::ssize(drawing_ranks) && node.layout < most_pictures)
      drawing_ranks.push_back(rank);
  }
  return report;
}

std::vector<Trial> trials_for(const Topology& topology, const std::vector<RankReport>& ranks,
                              const AuditRequest& request) {
  const auto [audit, reference] = audit_reports(topology, ranks, request);
  std::vector<RankState> states(ranks.size());
  std::ranges::transform(ranks, states.begin(), &RankReport::state);
  return plan_trials(states, audit.plan.ranks, reference);
}

/// Collective. Only the first rank of each node has `trials`, and only rank 0 gets the result.
std::optional<Measurement> measure_job(Communicator& job, Communicator& node, const RankState& own,
                                       std::optional<std::vector<Trial>> trials,
                                       const MeasureRank& measure) {
  using Clock = std::chrono::system_clock;
  // From then on the ranks keep time by the clock, since one that waits in MPI keeps a core busy.
  const auto start_together = [&] {
    const auto now = Clock::now() + std::chrono::milliseconds(200);
    return Clock::time_point(
        Clock::duration(std::ranges::max(all_gather(node, now.time_since_epoch().count()))));
  };
  auto ranks = gather(job, agree(job, [&] {
                        const Trial trial = scatter(node, std::move(trials));
                        RankMeasurement measured = measure(trial, start_together);
                        const TrialBinding& bound = trial.bindings[as_bound];
                        measured.rank = own.rank;
                        measured.threads = static_cast<int>(bound.threads.size());
                        measured.changes_binding = trial.changes_binding;
                        if (!bound.ordinals.empty())
                          measured.gpu_model = own.devices.gpus[bound.ordinals.front()].name;
                        return measured;
                      }));
  return agree(job, [&] {
    return ranks ? std::optional(judge_measurements(std::move(*ranks))) : std::nullopt;
  });
}

}  // namespace

std::optional<JobReport> collect_report(Communicator& job, const TopologySource& machine,
                                        const std::function<RankReport()>& observe,
                                        AuditRequest request, const DrawNode& draw,
                                        const MeasureRank& measure) {
  const std::unique_ptr<Communicator> node = job.split_by_node();
  if (node->size() < job.size()) request.several_nodes = true;
  const RankReport own = agree(job, observe);

  std::optional<Topology> topology;
  std::optional<std::vector<Trial>> trials;
  const std::optional<AuditedNode> audited = agree(job, [&] {
    return on_first_rank(*node, own, [&](const std::vector<RankReport>& ranks) {
      return in_context(ranks.front().state.process.host, [&] {
        topology = topology_to_audit(machine, ranks, request);
        if (measure) trials = trials_for(*topology, ranks, request);
        return laid_out(*topology, ranks, request);
      });
    });
  });

  // A pointer, so that the root holds a word for each rank that is not the first of its node.
  auto nodes = gather(job, audited ? std::make_unique<AuditedNode>(*audited) : nullptr);
  std::optional<JobReport> report;
  std::vector<int> drawing_ranks;
  agree(job, [&] {
    if (nodes) report = assemble(std::move(*nodes), drawing_ranks);
  });
  if (measure) {
    auto measurement = measure_job(job, *node, own.state, std::move(trials), measure);
    if (report) report->measurement = std::move(measurement);
  }
  if (!draw) return report;

  broadcast_into(job, drawing_ranks);
  const bool draws = std::ranges::count(drawing_ranks, job.rank()) > 0;
  auto drawings = gather(job, agree(job, [&] {
                           return draws ? draw(*topology, audited->layout, audited->node) : "";
                         }));
  for (int layout = 0; report && layout < std::ssize(drawing_ranks); ++layout) {
    report->pictures[layout] = std::move((*drawings)[drawing_ranks[layout]]);
  }
  return report;
}

Audit collect_audit(Communicator& node, const TopologySource& machine,
                    const std::function<RankReport()>& observe, const AuditRequest& request) {
  return broadcast(
      node, on_first_rank(node, agree(node, observe), [&](const std::vector<RankReport>& ranks) {
        return audit_reports(topology_to_audit(machine, ranks, request), ranks, request).audit;
      }));
}

}  // namespace rankfit
