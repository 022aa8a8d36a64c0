#include "core/pipeline.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/node/costs.hpp"
#include "core/serialization.hpp"

namespace rankfit {
namespace {

struct Observation {
  RankFacts facts;
  std::uint64_t options_digest = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(facts, options_digest);
  }
};

std::uint64_t digest_of(const PlaceOptions& options) {
  const PlanOptions& plan = options.plan;
  std::uint64_t digest = hash_of(std::array{
      static_cast<int>(options.cpu_policy), plan.cores_per_rank.value_or(0), plan.gpus_per_rank,
      plan.nics_per_rank, plan.no_smt ? 1 : 0, plan.oversubscribe ? 1 : 0});
  digest = hash_in(hash_in(digest, plan.cpus ? hash_of(*plan.cpus) : 1), hash_of(plan.reserve));
  const auto add = [&](std::string_view text) {
    for (const char letter : text) digest = hash_in(digest, static_cast<unsigned char>(letter));
    digest = hash_in(digest, text.size());
  };
  for (const std::string* text : {&plan.map_by, &plan.rank_by, &plan.bind_to}) add(*text);
  for (const std::string& nic : plan.nics) add(nic);
  for (const GpuId& gpu : plan.gpus) add(to_string(gpu));
  return digest;
}

Observation observe(int rank, const TopologySource& machine, const DeviceSource& devices,
                    const PlaceOptions& options) {
  // A job that wants no GPU should not pay for the driver's start, nor fail with it.
  const bool wants_gpus = options.plan.gpus_per_rank != 0;
  return {{rank, machine.process(), wants_gpus ? devices.visible_gpus() : VisibleGpus()},
          digest_of(options)};
}

std::vector<RankFacts> facts_of(std::vector<Observation> observations) {
  std::vector<RankFacts> facts;
  facts.reserve(observations.size());
  for (Observation& observation : observations) {
    if (observation.options_digest != observations.front().options_digest) {
      fail(ErrorKind::preflight, "ranks {} and {} share a node but were given different options",
           facts.front().rank, observation.facts.rank);
    }
    facts.push_back(std::move(observation.facts));
  }
  return facts;
}

std::vector<Placement> with_own_findings(Plan plan) {
  for (Placement& rank : plan.ranks) {
    for (const Finding& finding : plan.findings) {
      if (std::ranges::binary_search(finding.ranks, rank.rank)) rank.findings.push_back(finding);
    }
  }
  return std::move(plan.ranks);
}

void require_gpu(const Placement& placement) {
  if (!placement.gpus.empty()) return;
  const auto why = std::ranges::find(placement.findings, "gpu-none", &Finding::code);
  fail(ErrorKind::device, "a GPU is required, but {}",
       why == placement.findings.end() ? "none was asked for" : why->message);
}

void log_placement(const Placement& rank, const LogCallback& log) {
  std::string line =
      fmt::format("rank {} on {}: CPUs {}", rank.rank, rank.host, to_string(rank.cpus));
  Severity severity = Severity::note;
  for (const PlacedGpu& gpu : rank.gpus) {
    line += fmt::format(", GPU {} (ordinal {}, {})", to_string(gpu.id), gpu.ordinal,
                        to_string(gpu.distance));
    if (gpu.distance == Distance::package || gpu.distance == Distance::remote)
      severity = Severity::warning;
  }
  for (const PlacedNic& nic : rank.nics)
    line += fmt::format(", NIC {} ({})", nic.name, to_string(nic.path));
  log(severity, printable(line));
  for (const Finding& finding : rank.findings) {
    log(finding.severity,
        printable(fmt::format("rank {}: {}: {}", rank.rank, finding.code, finding.message)));
  }
}

}  // namespace

// Only a node's first rank reads the machine and decides, and nothing but the two verdicts crosses
// nodes: what a rank receives does not grow with the job.
Placement place(Communicator& job, const TopologySource& machine, const DeviceSource& devices,
                const PlaceOptions& options) {
  Observation own = agree(job, [&] { return observe(job.rank(), machine, devices, options); });
  const std::unique_ptr<Communicator> node = job.split_by_node();
  return agree(job, [&] {
    auto observations = gather(*node, std::move(own));
    auto shards = agree(*node, [&]() -> std::optional<std::vector<Placement>> {
      if (!observations) return std::nullopt;
      return with_own_findings(decide(machine.topology(), facts_of(std::move(*observations)),
                                      options.cpu_policy, options.plan));
    });
    Placement placement = scatter(*node, std::move(shards));
    if (options.require_gpu) require_gpu(placement);
    if (options.log) log_placement(placement, options.log);
    return placement;
  });
}

NodeOutcome place_node(Communicator& node, const TopologySource& machine,
                       const DeviceSource& devices, const PlaceOptions& options) {
  auto observations =
      gather(node, agree(node, [&] { return observe(node.rank(), machine, devices, options); }));
  return broadcast(
      node, agree(node, [&]() -> std::optional<NodeOutcome> {
        if (!observations) return std::nullopt;
        const Topology topology = machine.topology();
        NodeOutcome decided{facts_of(std::move(*observations))};
        decided.plan = decide(topology, decided.facts, options.cpu_policy, options.plan);
        for (const Placement& rank : decided.plan.ranks)
          decided.core_counts.push_back(static_cast<int>(topology.cores_of(rank.cpus).size()));
        return decided;
      }));
}

}  // namespace rankfit
