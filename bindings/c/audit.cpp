#include <rankfit/live_topology.hpp>

#include "bindings/c/callback_communicator.hpp"
#include "bindings/c/child_devices.hpp"
#include "bindings/c/place.hpp"
#include "bindings/c/plan.hpp"
#include "api/show/observe.hpp"
#include "api/show/wire.hpp"
#include "api/site/audit.hpp"
#include "api/site/defaults.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/exchange.hpp"
#include "topology/read_once.hpp"

namespace rankfit::c {
namespace {

struct NodeAudit {
  Audit audit;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(audit.plan, audit.assumed_modulo, audit.now, audit.best);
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

RankReport observe_own_rank(int number, const TopologySource& machine, const AuditCall& call) {
  require_room(call.result);
  const Request& request = checked(call.options);
  RankReport rank{{number, machine.process(),
                   ChildDevices(request.run.placement.gpus, request.interrupted).visible_gpus()}};
  rank.state.gpus = gpus_in_use(rank.state.devices.gpus, call);
  rank.state.options = request.run.placement;
  if (call.ordinals != nullptr) rank.state.options->gpus_per_rank = call.gpu_count;
  observe_memory(rank);
  return rank;
}

NodeAudit audit_observed(const TopologySource& source, const std::vector<RankReport>& ranks,
                         bool several_nodes, const AuditCall& call) {
  const MachineReadOnce machine(source);
  std::vector<OptionSetting> given = accepted(call.options).settings;
  if (call.ordinals != nullptr) given.push_back({"gpus-per-rank"});
  std::vector<RankState> states(ranks.size());
  std::ranges::transform(ranks, states.begin(), &RankReport::state);
  return {audit_with_defaults(topology_to_audit(machine, ranks), states,
                              {.several_nodes = several_nodes, .plan = *states.front().options},
                              placement_defaults(live_defaults(machine, given)))};
}

RankfitPlan audit_node(Communicator& node, int number, bool several_nodes, const AuditCall& call) {
  const std::unique_ptr<TopologySource> machine = live_topology();
  RankReport own = agree(node, [&] { return observe_own_rank(number, *machine, call); });
  auto judged = on_first_rank(node, std::move(own), [&](const std::vector<RankReport>& ranks) {
    return audit_observed(*machine, ranks, several_nodes, call);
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
