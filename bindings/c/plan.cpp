#include "bindings/c/plan.hpp"

#include "api/plan.hpp"
#include "base/fail.hpp"
#include "bindings/c/topology.hpp"
#include "formats/svg/machine_svg.hpp"

using namespace rankfit;
using namespace rankfit::c;

namespace {

const std::vector<Finding>& findings_in(const rankfit_plan* plan) {
  return or_empty(plan).job.plan.findings;
}

}  // namespace

int rankfit_plan_create(const rankfit_topology* topology, int ranks, const rankfit_options* options,
                        rankfit_plan** plan) {
  return make_handle(plan, [&]() -> RankfitPlan {
    const api::Call& call = checked(options);
    const std::optional<int> count = ranks == 0 ? std::nullopt : std::optional(ranks);
    if (topology != nullptr)
      return {.job = api::plan(call.given, count, {}, usable(topology, "topology").value)};
    const bool names_hosts = call.given->nodes || !call.given->hostfile.empty();
    return {.job = names_hosts ? api::plan(call.given, count) : api::plan_workers(call, count)};
  });
}

int rankfit_plan_rank_count(const rankfit_plan* plan) {
  return count_of(or_empty(plan).job.plan.ranks);
}

int rankfit_plan_placement(const rankfit_plan* plan, int index, rankfit_placement** placement) {
  return make_handle(placement,
                     [&] { return RankfitPlacement(usable(plan, "plan").job.placed_rank(index)); });
}

int rankfit_plan_finding_count(const rankfit_plan* plan) { return count_of(findings_in(plan)); }

const char* rankfit_plan_finding_code(const rankfit_plan* plan, int index) {
  return text_at(findings_in(plan), index, &Finding::code);
}

const char* rankfit_plan_finding_severity(const rankfit_plan* plan, int index) {
  return text_at(findings_in(plan), index, &Finding::severity);
}

const char* rankfit_plan_finding_message(const rankfit_plan* plan, int index) {
  return text_at(findings_in(plan), index, &Finding::message);
}

const char* rankfit_plan_svg(rankfit_plan* plan) {
  return cached_text(plan, &RankfitPlan::svg, [](const RankfitPlan& own) {
    const std::vector<Placement>& ranks = own.job.plan.ranks;
    return own.scores ? "" : machine_svg(own.job.host_of(ranks.front()).topology, ranks);
  });
}

const char* rankfit_plan_error_message(const rankfit_plan* plan) {
  return message_of(plan, "there is no plan");
}

void rankfit_plan_free(rankfit_plan* plan) { delete plan; }
