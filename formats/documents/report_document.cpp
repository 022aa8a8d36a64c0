#include "formats/documents/report_document.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/audit/remedy.hpp"
#include "formats/documents/plan_document.hpp"

namespace rankfit {
namespace {

Document text_or_null(const std::string& text) {
  return text.empty() ? Document() : Document(text);
}

Document process_document(const RunningProcess& process) {
  Document document{{"pid", process.pid}, {"program", process.program}};
  Document& threads = document["threads"] = Document::array();
  for (const RunningThread& thread : process.threads) {
    threads.push_back({{"id", thread.id},
                       {"name", thread.name},
                       {"busy", thread.busy},
                       {"cpus", thread.cpus.to_vector()},
                       {"last_cpu", thread.last_cpu}});
  }
  Document& memory = document["memory"] = Document::array();
  for (const auto& [node, bytes] : process.memory_bytes)
    memory.push_back({{"numa", node}, {"bytes", bytes}});
  Document& gpus = document["open_gpus"] = Document::array();
  for (const GpuId& id : process.open_gpus) gpus.push_back(to_string(id));
  return document;
}

Document rank_document(const ShownRank& shown, const ShownNode& node, int local_rank) {
  Document rank = to_document(shown.placement);
  rank["rank"] = node.ranks[local_rank];
  rank["host"] = node.host;
  for (Document& nic : rank["nics"]) nic["basis"] = shown.nics_in_use ? "in-use" : "nearest";
  rank["cores"] = shown.cores.to_vector();
  rank["memory"] = {{"policy", shown.memory_policy.empty() ? "default" : shown.memory_policy},
                    {"nodes", shown.policy_nodes}};
  Document& visible = rank["visible_gpus"] = Document::array();
  for (const ShownGpu& gpu : shown.visible) {
    visible.push_back({{"ordinal", visible.size()},
                       {"id", to_string(gpu.id)},
                       {"numa", gpu.numa ? Document(*gpu.numa) : Document()},
                       {"name", text_or_null(gpu.name)}});
  }
  Document& threads = rank["threads"] = Document::array();
  for (const CpuSet& cpus : shown.threads) {
    threads.push_back({{"thread", threads.size()}, {"cpus", cpus.to_vector()}});
  }
  if (shown.process) rank["process"] = process_document(*shown.process);
  return rank;
}

void write_ranks(DocumentWriter& writer, const JobReport& job) {
  std::vector<std::pair<const ShownNode*, int>> ranks;
  for (const ShownNode& node : job.nodes) {
    for (int local_rank = 0; local_rank < std::ssize(node.ranks); ++local_rank) {
      ranks.emplace_back(&node, local_rank);
    }
  }
  std::ranges::sort(ranks, {}, [](const auto& rank) { return rank.first->ranks[rank.second]; });
  writer.list("ranks");
  for (const auto& [node, local_rank] : ranks) {
    writer.item(rank_document(job.layout_of(*node).ranks[local_rank], *node, local_rank));
  }
}

void write_sources(DocumentWriter& writer, const JobReport& job) {
  if (job.layouts.front().sources.empty()) return;
  writer.list("sources");
  for (const ShownNode& node : job.nodes) {
    writer.item({{"host", node.host}, {"notes", job.layout_of(node).sources}});
  }
}

Document spread_document(const Spread& spread) {
  const auto rounded = [](double rate) { return std::round(rate * 100) / 100; };
  return {{"median", rounded(spread.median)},
          {"low", rounded(spread.low)},
          {"high", rounded(spread.high)}};
}

void write_measurement(DocumentWriter& writer, const Measurement& measurement) {
  constexpr std::array probe_keys{"memory", "to_gpu", "from_gpu"};
  const auto key_of = [&](Probe probe) { return probe_keys.at(static_cast<std::size_t>(probe)); };
  writer.list("measured");
  for (const MeasuredRate& rate : measurement.rates) {
    writer.item({{"what", key_of(rate.probe)},
                 {"of", rate.is_of_slowest_rank ? "slowest" : "mean"},
                 {"bound", spread_document(rate.spreads[as_bound])},
                 {"planned", spread_document(rate.spreads[as_planned])},
                 {"gain", rate.gain ? Document(std::round(*rate.gain * 100) / 100) : Document()}});
  }
  writer.list("measured_ranks");
  for (const RankMeasurement& rank : measurement.ranks) {
    Document entry{{"rank", rank.rank}, {"threads", rank.threads}};
    for (const Probe probe : all_probes) {
      for (const BindingIndex binding : {as_bound, as_planned}) {
        if (const Rounds& rounds = rank.rounds(probe, binding); !rounds.empty())
          entry[key_of(probe)][binding == as_bound ? "bound" : "planned"] =
              spread_document(spread_of(rounds));
      }
    }
    writer.item(entry);
  }
}

}  // namespace

std::string report_document(const WholeNodeReport& node, std::string_view format) {
  DocumentWriter writer(format);
  writer.field("host", node.host);
  Document findings = Document::array();
  writer.list("launches");
  for (const auto& [name, job] : node.launches) {
    Document launch{{"name", name}};
    launch.update(Document::parse(report_document(job, "json")));
    launch.erase("schema");
    for (const Document& finding : launch["findings"])
      findings.emplace_back(finding)["launch"] = name;
    writer.item(launch);
  }
  for (const Finding& note : node.notes)
    findings.emplace_back(to_document(note))["launch"] = nullptr;
  writer.list("findings");
  for (const Document& finding : findings) writer.item(finding);
  return std::move(writer).finish();
}

std::string report_document(const JobReport& job, std::string_view format) {
  const JobSummary summary = summarise(job);
  DocumentWriter writer(format);
  write_ranks(writer, job);
  writer.list("findings");
  for (const Finding& finding : summary.findings) writer.item(to_document(finding));
  writer.field("totals", {{"ranks", summary.ranks},
                          {"nodes", job.nodes.size()},
                          {"threads", summary.threads},
                          {"gpus", summary.gpus}});
  writer.field("job_ranks", job.job_ranks.value_or(summary.ranks));
  writer.field("now", to_document(summary.now));
  writer.field("best", to_document(summary.best));
  writer.field("assumed_modulo", summary.assumed_modulo);
  writer.field("launcher", text_or_null(job.launcher));
  writer.field("mpi_library", text_or_null(job.mpi_library));
  const Remedy remedy = remedy_for(job, summary.findings);
  writer.field("remedy", text_or_null(remedy.one_line()));
  writer.list("run_options");
  for (const auto& [ranks, flags] : remedy.by_ranks)
    writer.item({{"ranks", ranks}, {"options", flags}});
  writer.field("exclude", job.comparison.hosts_of(job.comparison.faulty_nodes()));
  if (job.measurement) write_measurement(writer, *job.measurement);
  write_sources(writer, job);
  return std::move(writer).finish();
}

}  // namespace rankfit
