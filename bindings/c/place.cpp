#include <rankfit/live_topology.hpp>

#include "api/place.hpp"
#include "api/plan.hpp"
#include "base/fail.hpp"
#include "bindings/c/callback_communicator.hpp"
#include "bindings/c/collective.hpp"
#include "bindings/c/placement.hpp"

using namespace rankfit;
using namespace rankfit::c;

int rankfit_place_launched(const rankfit_options* options, rankfit_placement** placement) {
  return make_collectively(placement, [&] {
    const NodeRanks ranks = meet_node_ranks(options, "place");
    return on_all_ranks(*ranks.communicator, options, placement,
                        [&](const api::Call& call) { return api::place(ranks, call); });
  });
}

int rankfit_place_over(const rankfit_communicator* job, const rankfit_options* options,
                       rankfit_placement** placement) {
  return make_collectively(placement, [&] {
    const std::unique_ptr<Communicator> ranks =
        callback_communicator(job, accepted(options).interrupted);
    return on_all_ranks(*ranks, options, placement,
                        [&](const api::Call& call) { return api::place(*ranks, call); });
  });
}

int rankfit_place_near(const char* gpu, const rankfit_options* options,
                       rankfit_placement** placement) {
  return make_handle(placement, [&] {
    if (gpu == nullptr) refuse("the GPU is null");
    return RankfitPlacement(api::place_near(checked(options), gpu));
  });
}

int rankfit_split(const rankfit_placement* placement, int count, int index,
                  rankfit_placement** part) {
  return make_handle(part, [&] {
    const auto this_machine = [] { return live_topology()->topology(); };
    return RankfitPlacement(
        part_of(usable(placement, "placement to split").rank, count, index, this_machine));
  });
}
