#include "api/audit.hpp"

#include <chrono>
#include <rankfit/collectives.hpp>
#include <thread>

#include "api/compare.hpp"
#include "api/input_files.hpp"
#include "backends/device_source/live/discovery.hpp"
#include "backends/process/meter.hpp"
#include "backends/process/process_facts.hpp"
#include "backends/process/running_job.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"
#include "core/audit/collect.hpp"
#include "formats/svg/machine_svg.hpp"

namespace rankfit::api {
namespace {

AuditRequest audit_request(const Settings& given, const Environment& environment) {
  const std::string described_by(lookup(environment, "RANKFIT_TOPOLOGY").value_or(""));
  return {.given = given,
          .defaults = read_defaults(environment),
          .machine_source = described_by.empty() ? "/sys" : "RANKFIT_TOPOLOGY=" + described_by};
}

DrawNode drawing_for(const Settings& given) {
  if (given->format != "svg") return {};
  return [](const Topology& topology, const NodeLayout& layout, const ShownNode& node) {
    const Plan plan = plan_of(layout, node);
    return machine_svg(topology, plan.ranks, {layout.reserved, plan.findings});
  };
}

RankReport observe_own_rank(RankSources& sources, const Settings& given, const AuditedRank& rank,
                            const Environment& environment) {
  RankReport report{.state = {.rank = rank.number}, .asked = placement_given(given)};
  if (rank.thread_masks && (given->threads || environment.contains("OMP_NUM_THREADS")))
    report.state.threads = rank.thread_masks();
  report.state.process = sources.process();  // before a GPU driver starts threads of its own
  observe_memory(report);
  read_environment(report, environment, rank.written_by_mpi_init);
  report.state.devices = in_context(
      report.state.process.host, [&] { return sources.devices({.gpus = given->placement.gpus}); });
  if (rank.ordinals) use_gpus(report, *rank.ordinals);
  return report;
}

/// The free memory is read at once, before any rank has allocated.
MeasureRank measuring_for(const Settings& given) {
  if (!given->measure) return {};
  return [bytes = free_memory()](const Trial& trial, const StartTogether& start_together) {
    return measure_rank(trial, bytes, start_together);
  };
}

std::chrono::nanoseconds pause_between_samples() {
  const auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  return std::chrono::steady_clock::now() - start;
}

}  // namespace

std::optional<JobReport> audit_job(Communicator& job, const Call& call, const AuditedRank& rank,
                                   const std::string& command) {
  const StartedProcess process = this_process();
  const Environment& environment = process.inherited;
  const Settings& given = call.given;
  const auto [nodes, driver_hangs] = examine_job(
      job, [&] { return examine_own_node(given, rank.launcher, command); }, /*even_one=*/false);
  OwnSources sources(process, driver_hangs ? Call{given, GpuQuery::files_only} : call);
  AuditRequest request = agree(job, [&] { return audit_request(given, environment); });
  request.several_nodes = rank.launcher.world_size > job.size();
  request.launcher = rank.launcher.kind;
  const auto observe = [&, hangs = driver_hangs] {
    RankReport report = observe_own_rank(sources.get(), given, rank, environment);
    if (!hangs) report.gpus_by_files = ordinals_by_files({"/", environment}, report.state.devices);
    if (hangs && given->measure)
      fail(ErrorKind::device, "the GPU driver of {} hangs, so nothing can be measured",
           report.state.process.host);
    return report;
  };
  std::optional<JobReport> report =
      collect_report(job, sources.machine(), observe, request, drawing_for(given),
                     agree(job, [&] { return measuring_for(given); }));
  if (!report) return std::nullopt;
  if (nodes) report->comparison = compare_nodes(*nodes);
  describe_launch(*report, rank.launcher, environment, command, rank.has_joined_mpi);
  return report;
}

Audit audit_node(Communicator& node, bool several_nodes, const Call& call,
                 const AuditedRank& rank) {
  const StartedProcess process = this_process();
  const Environment& environment = process.inherited;
  OwnSources sources(process, call);
  AuditRequest request = agree(node, [&] { return audit_request(call.given, environment); });
  request.several_nodes = several_nodes;
  request.launcher = rank.launcher.kind;
  const auto observe = [&] {
    return observe_own_rank(sources.get(), call.given, rank, environment);
  };
  return collect_audit(node, sources.machine(), observe, request);
}

JobReport audit_from_outside(const Settings& given, const std::string& command) {
  const AuditRequest request = audit_request(given, process_environment());
  if (!given->scenario.empty())
    return report_scenario(read_scenario(given->scenario), request, drawing_for(given));
  const Topology machine = chosen_topology("", Links::skip);
  return report_first_launch(read_launches({"/", pause_between_samples}, machine, given), machine,
                             request, command, drawing_for(given));
}

WholeNodeReport audit_whole_node(const Settings& given, const std::string& command) {
  const Topology machine = chosen_topology("", Links::skip);
  return report_whole_node(read_launches({"/", pause_between_samples}, machine, given), machine,
                           audit_request(given, process_environment()), command);
}

}  // namespace rankfit::api
