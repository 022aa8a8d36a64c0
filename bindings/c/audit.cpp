#include <utility>

#include "api/audit.hpp"
#include "bindings/c/callback_communicator.hpp"
#include "bindings/c/collective.hpp"
#include "bindings/c/plan.hpp"

using namespace rankfit;
using namespace rankfit::c;

namespace {

std::optional<std::vector<int>> ordinals_of(int count, const int* ordinals) {
  std::vector<int> list = copy_of(ordinals, count, "the list of ordinals");
  return ordinals != nullptr ? std::optional(std::move(list)) : std::nullopt;
}

RankfitPlan as_handle(Audit audit) {
  RankfitPlan handle{.job = {.plan = std::exchange(audit.plan, {})}};
  handle.scores = std::move(audit);
  return handle;
}

}  // namespace

int rankfit_audit_launched(int gpu_count, const int ordinals[], const rankfit_options* options,
                           rankfit_plan** audit) {
  return make_collectively(audit, [&] {
    const NodeRanks ranks = meet_node_ranks(options, "audit");
    return on_all_ranks(*ranks.communicator, options, audit, [&](const api::Call& call) {
      return as_handle(api::audit_node(*ranks.communicator,
                                       ranks.launcher.world_size > ranks.local.size, call,
                                       {.number = ranks.number,
                                        .launcher = ranks.launcher,
                                        .ordinals = ordinals_of(gpu_count, ordinals)}));
    });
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
      return on_all_ranks(*node, options, audit, [&](const api::Call& call) {
        return as_handle(api::audit_node(
            *node, node->size() < ranks->size(), call,
            {.number = ranks->rank(), .ordinals = ordinals_of(gpu_count, ordinals)}));
      });
    });
  });
}
