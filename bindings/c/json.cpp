#include <nlohmann/json.hpp>

#include "bindings/c/order.hpp"
#include "bindings/c/plan.hpp"
#include "formats/documents/plan_document.hpp"

namespace rankfit::c {
namespace {

/// The fields of a rank in a plan's JSON, and the rest of the Placement.
std::string placement_json(const RankfitPlacement& handle) {
  const Placement& placement = handle.rank.placement;
  Document rank = to_document(placement);
  rank["cores"] = placement.cores;
  rank["threads"] = placement.threads();
  rank["hbm_nodes"] = placement.hbm_nodes;
  for (std::size_t index = 0; index < placement.gpus.size(); ++index) {
    rank["gpus"][index]["vendor"] = to_string(placement.gpus[index].vendor);
  }
  DocumentWriter writer("json");
  for (const auto& [key, value] : rank.items()) writer.field(key, value);
  writer.list("findings");
  for (const Finding& finding : placement.findings) writer.item(to_document(finding));
  if (!handle.variables.empty()) {
    Document variables;
    for (const auto& [name, value] : handle.variables)
      variables[name] = value ? Document(*value) : Document();
    writer.field("environment", variables);
  }
  return std::move(writer).finish();
}

std::string plan_json(const RankfitPlan& handle) {
  if (!handle.scores) return render_plan_document(handle.job.plan, "json");
  const Audit& result = *handle.scores;
  DocumentWriter writer("json");
  write_plan(writer, handle.job.plan);
  writer.field("now", to_document(result.now));
  writer.field("best", to_document(result.best));
  writer.field("assumed_modulo", result.assumed_modulo);
  return std::move(writer).finish();
}

std::string order_json(const RankfitOrder& handle) {
  const NewRank& order = handle.value;
  DocumentWriter writer("json");
  writer.field("rank", order.rank);
  writer.field("successor", order.successor);
  for (const auto& [key, load] :
       {std::pair("before", order.before), std::pair("after", order.after)}) {
    writer.field(key, {{"cost", load.cost},
                       {"inter_node_bytes", load.inter_node_bytes},
                       {"worst_node_bytes", load.worst_node_bytes}});
  }
  return std::move(writer).finish();
}

}  // namespace
}  // namespace rankfit::c

using namespace rankfit::c;

const char* rankfit_json(rankfit_placement* placement) {
  return cached_text(placement, &RankfitPlacement::json, placement_json);
}

const char* rankfit_plan_json(rankfit_plan* plan) {
  return cached_text(plan, &RankfitPlan::json, plan_json);
}

const char* rankfit_order_json(rankfit_order* order) {
  return cached_text(order, &RankfitOrder::json, order_json);
}
