#include <rankfit/apply.hpp>
#include <rankfit/live_topology.hpp>

#include "api/c/callback_communicator.hpp"
#include "api/c/child_devices.hpp"
#include "api/c/place.hpp"
#include "api/c/plan.hpp"
#include "backends/topology_source/sysfs/tree.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/serialization.hpp"

namespace rankfit::c {
namespace {

struct AuditedRank {
  RankState state;
  std::string options;  ///< as to_line() writes them

  template <class Archive>
  void serialize(Archive& archive) {
    archive(state.rank, state.process, state.devices, state.memory_nodes, state.allowed_memory,
            state.gpus, options);
  }
};

struct NodeAudit {
  Audit audit;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(audit.plan, audit.assumed_modulo);
    for (Score* score : {&audit.now, &audit.best}) {
      archive(score->local_ranks, score->exclusive_ranks, score->busy_gpus);
    }
  }
};

/// The arguments that both forms of the audit have.
struct AuditCall {
  int gpu_count;
  const int* ordinals;
  const RankfitOptions* options;
  RankfitPlan* const* result;
};

std::vector<GpuId> gpus_in_use(const std::vector<VisibleGpu>& visible, const AuditCall& call) {
  std::vector<GpuId> ids;
  for (const int ordinal : copy_of(call.ordinals, call.gpu_count, "the list of ordinals")) {
    if (ordinal < 0 || ordinal >= count_of(visible)) {
      refuse("there is no GPU with ordinal {}; this process sees {}", ordinal,
             counted(visible.size(), "GPU"));
    }
    ids.push_back(visible[ordinal].id);
  }
  return ids;
}

AuditedRank observe_own_rank(int number, const TopologySource& machine, const AuditCall& call) {
  require_room(call.result);
  const Request& request = checked(call.options);
  AuditedRank rank{{number, machine.process(),
                    ChildDevices(request.run.placement.gpus, request.interrupted).visible_gpus()}};
  rank.state.gpus = gpus_in_use(rank.state.devices.gpus, call);
  PlanOptions asked = request.run.placement;
  if (call.ordinals != nullptr) asked.gpus_per_rank = call.gpu_count;
  rank.options = to_line(asked);
  const std::string status = sysfs::Tree().text("proc/self/status").value_or("");
  rank.state.allowed_memory = CpuSet::parse(sysfs::field(status, "Mems_allowed_list:")).to_vector();
  try {
    rank.state.memory_nodes = linux_binder()->memory().nodes;
  } catch (const Error&) {
    rank.state.memory_nodes.clear();  // Containers often forbid the question.
  }
  return rank;
}

NodeAudit audit_observed(const Topology& topology, const std::vector<AuditedRank>& ranks,
                         bool several_nodes) {
  std::vector<RankState> states(ranks.size());
  std::ranges::transform(ranks, states.begin(), [](AuditedRank rank) {
    rank.state.options = options_from_line(rank.options);
    return rank.state;
  });
  return {
      audit(topology, states, {.several_nodes = several_nodes, .plan = *states.front().options})};
}

RankfitPlan audit_node(Communicator& node, int number, bool several_nodes, const AuditCall& call) {
  const std::unique_ptr<TopologySource> machine = live_topology();
  const auto ranks =
      gather(node, agree(node, [&] { return observe_own_rank(number, *machine, call); }));
  auto judged = agree(node, [&]() -> std::optional<NodeAudit> {
    if (!ranks) return std::nullopt;
    return audit_observed(machine->topology(), *ranks, several_nodes);
  });
  return {.result = broadcast(node, std::move(judged)).audit, .is_audit = true};
}

}  // namespace
}  // namespace rankfit::c

using namespace rankfit;
using namespace rankfit::c;

int rankfit_audit_launched(int gpu_count, const int ordinals[], const rankfit_options* options,
                           rankfit_plan** audit) {
  return make_collectively(audit, [&] {
    const auto ranks = meet_node_ranks(options, "audit");
    const bool several_nodes = ranks.launcher.world_size.value_or(0) > ranks.local.size;
    return audit_node(*ranks.communicator, number_in_job(ranks, options), several_nodes,
                      {gpu_count, ordinals, options, audit});
  });
}

int rankfit_audit_over(const rankfit_communicator* job, int gpu_count, const int ordinals[],
                       const rankfit_options* options, rankfit_plan** audit) {
  return make_collectively(audit, [&] {
    const std::unique_ptr<Communicator> ranks =
        callback_communicator(job, accepted(options).interrupted);
    // A transport's split may not be interruptible, so the ranks wait for one another before it.
    agree(*ranks, [&] { checked(options); });
    const std::unique_ptr<Communicator> node = ranks->split_by_node();
    return agree(*ranks, [&] {
      return audit_node(*node, ranks->rank(), node->size() < ranks->size(),
                        {gpu_count, ordinals, options, audit});
    });
  });
}
