#include "core/audit/running_launches.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/audit/finding_set.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

/// The GPUs that a rank was given or has opened, else those that its variables leave it.
std::vector<GpuId> gpus_held_by(const RankReport& rank, const Topology& machine) {
  if (!rank.state.gpus.empty()) return rank.state.gpus;
  if (!rank.process->open_gpus.empty()) return rank.process->open_gpus;
  std::vector<GpuId> visible;
  visible.reserve(rank.state.devices.gpus.size());
  for (const VisibleGpu& gpu : rank.state.devices.gpus) visible.push_back(gpu.id);
  const bool was_given_them = visible.size() < machine.gpus().size();
  return was_given_them ? visible : std::vector<GpuId>();
}

/// What the ranks of one launch hold between them.
struct Claim {
  const RunningJob* launch = nullptr;
  CpuSet cpus;                 ///< widened to whole cores
  std::map<GpuId, bool> gpus;  ///< with whether it is sure that a rank drives it
};

/// A runtime may open all the GPUs that it sees, and a GPU's file serves all its MIG instances.
bool surely_drives(const std::vector<GpuId>& held, const GpuId& id, const Topology& machine) {
  const Gpu* const gpu = machine.find_gpu(id);
  return gpu != nullptr && !gpu->mig && (held.size() == 1 || held.size() < machine.gpus().size());
}

Claim claim_of(const RunningJob& launch, const Topology& machine) {
  Claim claim{&launch};
  for (const RankReport& rank : launch.ranks) {
    claim.cpus |= rank.state.process.cpus;
    const std::vector<GpuId> held = gpus_held_by(rank, machine);
    for (const GpuId& id : held)
      claim.gpus[id] = claim.gpus[id] || surely_drives(held, id, machine);
  }
  for (const int core : machine.cores_of(claim.cpus)) claim.cpus |= machine.cores()[core].cpus;
  return claim;
}

class LaunchAuditor {
 public:
  LaunchAuditor(const RunningLaunches& running, const Topology& machine,
                const AuditRequest& request, const std::string& command)
      : machine_(machine), request_(request), command_(command) {
    for (const RunningJob& launch : running.launches) claims_.push_back(claim_of(launch, machine));
  }

  [[nodiscard]] JobReport report(const RunningJob& running, const DrawNode& draw = {}) const {
    // The job's cpuset and quota count, and not the caller's.
    MachineFacts facts = machine_.facts();
    facts.cpu_quota = running.cpu_quota;
    CpuSet& allowed = facts.allowed.emplace();
    ShownNode node{running.ranks.front().state.process.host};
    for (const RankReport& rank : running.ranks) {
      allowed |= rank.state.process.allowed;
      node.ranks.push_back(rank.state.rank);
    }
    const Topology topology(std::move(facts));

    JobReport job{.layouts = {lay_out_node(topology, running.ranks, request_for(running))},
                  .nodes = {node}};
    NodeLayout& layout = job.layouts.front();
    check_shared_cores(running, layout);
    check_shared_gpus(running, layout);
    layout.findings.insert(layout.findings.end(), running.notes.begin(), running.notes.end());
    if (draw) job.pictures[0] = draw(topology, layout, node);
    describe_launch(job, running.launcher, running.environment, command_);
    return job;
  }

 private:
  [[nodiscard]] AuditRequest request_for(const RunningJob& running) const {
    AuditRequest request = request_;
    const Launcher& launcher = running.launcher;
    request.several_nodes =
        launcher.world_size > launcher.local_size.value_or(std::ssize(running.ranks));
    request.launcher = launcher.kind;
    request.scheduler_gpus = slurm::job_gpus(running.environment);
    for (const Claim& other : claims_) {
      if (other.launch == &running) continue;
      for (const RankReport& rank : other.launch->ranks)
        request.neighbours.push_back(&*rank.process);
    }
    return request;
  }

  void check_shared_cores(const RunningJob& running, NodeLayout& layout) const {
    CpuSet own;
    std::vector<Placement> placed;
    for (const ShownRank& rank : layout.ranks) own |= placed.emplace_back(rank.placement).cpus;
    CpuSet shared;
    std::vector<std::string> names;
    for (const Claim& other : claims_) {
      if (other.launch == &running || !other.cpus.intersects(own)) continue;
      shared |= other.cpus & own;
      names.push_back(other.launch->name);
    }
    if (names.empty()) return;
    const std::vector<int> sharing_already = sharing_cores(machine_, placed);
    std::vector<int> ranks;
    for (const Placement& rank : placed) {
      if (!rank.cpus.intersects(shared)) continue;
      ranks.push_back(rank.local_rank);
      if (!std::ranges::binary_search(sharing_already, rank.local_rank))
        --layout.now.exclusive_ranks;
    }
    layout.findings.push_back(finding_for("launches-share-core", std::move(ranks),
                                          fmt::format("they share the cores of CPUs {} with {}",
                                                      to_string(shared), abridged(names))));
  }

  void check_shared_gpus(const RunningJob& running, NodeLayout& layout) const {
    FindingSet findings;
    for (int local = 0; local < std::ssize(running.ranks); ++local) {
      const std::vector<GpuId> held = gpus_held_by(running.ranks[local], machine_);
      std::array<std::set<std::string>, 2> gpus;  // by whether it is sure
      std::array<std::set<std::string>, 2> names;
      for (const Claim& other : claims_) {
        for (const GpuId& id : held) {
          if (other.launch == &running || !other.gpus.contains(id)) continue;
          const bool is_sure = other.gpus.at(id) && surely_drives(held, id, machine_);
          gpus[is_sure].insert(to_string(id));
          names[is_sure].insert(other.launch->name);
        }
      }
      const bool is_sure = !gpus[1].empty();
      if (gpus[is_sure].empty()) continue;
      Finding finding =
          finding_for("launches-share-gpu", {local},
                      fmt::format("they {} GPU {} with {}", is_sure ? "share" : "may share",
                                  abridged({gpus[is_sure].begin(), gpus[is_sure].end()}),
                                  abridged({names[is_sure].begin(), names[is_sure].end()})));
      if (!is_sure) finding.severity = Severity::note;
      findings.add(finding);
    }
    std::ranges::move(std::move(findings).sorted(), std::back_inserter(layout.findings));
  }

  const Topology& machine_;
  const AuditRequest& request_;
  const std::string& command_;
  std::vector<Claim> claims_;
};

}  // namespace

std::vector<int> keep_active_programs(std::vector<RankReport>& programs, bool may_keep_none) {
  const auto is_active = [](const RankReport& program) {
    return !program.state.threads.empty() || !program.process->open_gpus.empty();
  };
  const bool keeps_all = !may_keep_none && std::ranges::none_of(programs, is_active);
  std::vector<RankReport> kept;
  std::vector<int> idle;
  for (RankReport& program : programs) {
    if (keeps_all || is_active(program)) {
      program.state.rank = static_cast<int>(kept.size());
      kept.push_back(std::move(program));
    } else {
      idle.push_back(program.process->pid);
    }
  }
  programs = std::move(kept);
  return idle;
}

JobReport report_first_launch(const RunningLaunches& running, const Topology& machine,
                              const AuditRequest& request, const std::string& command,
                              const DrawNode& draw) {
  JobReport job =
      LaunchAuditor(running, machine, request, command).report(running.launches.front(), draw);
  std::vector<Finding>& findings = job.layouts.front().findings;
  for (const RunningJob& other : std::span(running.launches).subspan(1)) {
    findings.push_back(finding_for(
        "other-launch", {},
        fmt::format("{} has {} on this node; --pid {} audits it", other.name,
                    counted(other.ranks.size(), "rank"), other.ranks.front().process->pid)));
  }
  findings.insert(findings.end(), running.notes.begin(), running.notes.end());
  return job;
}

WholeNodeReport report_whole_node(const RunningLaunches& running, const Topology& machine,
                                  const AuditRequest& request, const std::string& command) {
  const LaunchAuditor auditor(running, machine, request, command);
  WholeNodeReport node{.host = running.host, .notes = running.notes};
  for (const RunningJob& launch : running.launches) {
    node.launches.emplace_back(launch.name,
                               in_context(launch.name, [&] { return auditor.report(launch); }));
  }
  return node;
}

bool has_warning(const WholeNodeReport& node) {
  return std::ranges::any_of(node.launches,
                             [](const auto& launch) { return has_warning(launch.second); });
}

}  // namespace rankfit
