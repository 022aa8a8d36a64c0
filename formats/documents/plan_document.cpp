#include "formats/documents/plan_document.hpp"

#include <nlohmann/json.hpp>

namespace rankfit {

Document to_document(const Placement& placement) {
  Document rank;
  rank["rank"] = placement.rank;
  rank["host"] = placement.host;
  rank["local_rank"] = placement.local_rank;
  rank["cpus"] = placement.cpus.to_vector();
  rank["numa"] = placement.numa;
  rank["memory_nodes"] = placement.memory_nodes;
  if (!placement.hbm_nodes.empty()) rank["hbm_nodes"] = placement.hbm_nodes;
  if (placement.thread_limit) rank["thread_limit"] = *placement.thread_limit;
  Document& gpus = rank["gpus"] = Document::array();
  for (const PlacedGpu& gpu : placement.gpus) {
    Document& entry = gpus.emplace_back();
    entry["id"] = to_string(gpu.id);
    entry["ordinal"] = gpu.ordinal;
    entry["distance"] = to_string(gpu.distance);
    entry["numa"] = gpu.numa ? Document(*gpu.numa) : Document();
    if (!gpu.uuid.empty()) entry["uuid"] = gpu.uuid;
  }
  Document& nics = rank["nics"] = Document::array();
  for (const PlacedNic& nic : placement.nics) {
    Document& entry = nics.emplace_back();
    entry["name"] = nic.name;
    entry["pci"] = to_string(nic.pci);
    entry["path"] = to_string(nic.path);
    entry["mbps"] = nic.mbps;
  }
  return rank;
}

Document to_document(const Finding& finding) {
  Document entry;
  entry["code"] = finding.code;
  entry["severity"] = to_string(finding.severity);
  entry["ranks"] = finding.ranks;
  entry["message"] = finding.message;
  for (const auto& [name, value] : finding.advice)
    entry["advice"].push_back({{"option", name}, {"value", value}});
  return entry;
}

Document to_document(const Score& score) {
  return {{"local_ranks", score.local_ranks},
          {"exclusive_ranks", score.exclusive_ranks},
          {"busy_gpus", score.busy_gpus}};
}

void write_plan(DocumentWriter& writer, const Plan& plan) {
  writer.list("ranks");
  for (const Placement& placement : plan.ranks) writer.item(to_document(placement));
  writer.list("findings");
  for (const Finding& finding : plan.findings) writer.item(to_document(finding));
}

std::string render_plan_document(const Plan& plan, std::string_view format) {
  DocumentWriter writer(format);
  write_plan(writer, plan);
  return std::move(writer).finish();
}

}  // namespace rankfit
