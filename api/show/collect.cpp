#include "api/show/collect.hpp"

#include <algorithm>

#include "api/show/wire.hpp"
#include "base/fail.hpp"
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

AuditedNode audit_node(const Topology& topology, const std::vector<RankReport>& ranks,
                       const LayoutOptions& options) {
  AuditedNode audited{{ranks.front().state.process.host}, lay_out_node(topology, ranks, options)};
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

}  // namespace

std::optional<JobReport> collect_report(Communicator& job, const TopologySource& machine,
                                        const std::function<RankReport()>& observe,
                                        CollectOptions options) {
  const std::unique_ptr<Communicator> node = job.split_by_node();
  if (node->size() < job.size()) options.layout.audit.several_nodes = true;
  RankReport own = agree(job, observe);

  std::optional<Topology> topology;
  const std::optional<AuditedNode> audited = agree(job, [&] {
    return on_first_rank(*node, std::move(own), [&](const std::vector<RankReport>& ranks) {
      return in_context(ranks.front().state.process.host, [&] {
        topology = topology_to_audit(machine, ranks);
        return audit_node(*topology, ranks, options.layout);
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
  if (!options.draw) return report;

  broadcast_into(job, drawing_ranks);
  const bool draws = std::ranges::count(drawing_ranks, job.rank()) > 0;
  auto drawings = gather(job, agree(job, [&] {
                           return draws ? draw_node(*topology, audited->layout, audited->node) : "";
                         }));
  for (int layout = 0; report && layout < std::ssize(drawing_ranks); ++layout) {
    report->pictures[layout] = std::move((*drawings)[drawing_ranks[layout]]);
  }
  return report;
}

}  // namespace rankfit
