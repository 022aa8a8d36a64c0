#include "cli/show/collect.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "cli/show/render.hpp"
#include "cli/show/wire.hpp"

namespace rankfit::cli {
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
JobReport assemble(std::vector<std::unique_ptr<AuditedNode>> by_rank, std::vector<int>& painters) {
  JobReport report;
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (!by_rank[rank]) continue;
    ShownNode& node = report.nodes.emplace_back(std::move(by_rank[rank]->node));
    node.layout = report.intern(std::move(by_rank[rank]->layout));
    if (node.layout == std::ssize(painters) && node.layout < most_pictures)
      painters.push_back(rank);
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
  std::optional<AuditedNode> audited;
  agree(job, [&] {
    const auto ranks = gather(*node, std::move(own));
    if (!ranks) return;
    in_context(ranks->front().state.process.host, [&] {
      topology = machine.topology();
      audited = audit_node(*topology, *ranks, options.layout);
    });
  });

  // A pointer, so that the root holds a word for each rank that is not the first of its node.
  auto nodes = gather(job, audited ? std::make_unique<AuditedNode>(*audited) : nullptr);
  std::optional<JobReport> report;
  std::vector<int> painters;
  agree(job, [&] {
    if (nodes) report = assemble(std::move(*nodes), painters);
  });
  if (!options.draw) return report;

  broadcast_into(job, painters);
  const bool paints = std::ranges::count(painters, job.rank()) > 0;
  auto drawings =
      gather(job, agree(job, [&] {
               return paints ? draw_node(*topology, audited->layout, audited->node) : "";
             }));
  for (int layout = 0; report && layout < std::ssize(painters); ++layout) {
    report->pictures[layout] = std::move((*drawings)[painters[layout]]);
  }
  return report;
}

}  // namespace rankfit::cli
