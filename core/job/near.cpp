#include "core/job/near.hpp"

#include <algorithm>
#include <rankfit/plan.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/node/cpu_time.hpp"

namespace rankfit {
namespace {

/// A source that cannot number partitions gives only the address.
bool may_be_same(const GpuId& one, const GpuId& other) {
  return one.pci == other.pci && (!one.partition || !other.partition || one == other);
}

PlanOptions within_own_cpus(const Topology& topology, const RankFacts& worker,
                            const PlaceOptions& options) {
  require_choice_of_cpus(options);
  const ProcessFacts& process = worker.process;
  const CpuSet own =
      (options.cpu_policy == CpuPolicy::widen ? process.allowed : process.cpus) & topology.cpus();
  PlanOptions planned = options.plan;
  planned.cpus = planned.cpus.value_or(own) & own;
  if (planned.cpus->empty()) {
    refuse("none of the CPUs to plan on is among this process's, {}", to_string(process.cpus));
  }
  return planned;
}

/// NVIDIA's tools write a UUID with "GPU-" or "MIG-" before it, and PyTorch writes it without.
bool has_uuid_start(const VisibleGpu& gpu, const std::string& start) {
  const std::string uuid = to_lower(gpu.uuid);
  const bool has_prefix = uuid.starts_with("gpu-") || uuid.starts_with("mig-");
  return uuid.starts_with(start) || (has_prefix && uuid.substr(4).starts_with(start));
}

int ordinal_named(std::string_view name, const VisibleGpus& devices) {
  const std::vector<VisibleGpu>& visible = devices.gpus;
  if (visible.empty()) fail(ErrorKind::device, "this process sees no GPU: {}", devices.detail);
  std::string word = to_lower(trim(name));
  if (word.starts_with("cuda:")) word.erase(0, word.find(':') + 1);
  if (const auto ordinal = parse_integer<long long>(word)) {
    if (*ordinal >= 0 && *ordinal < std::ssize(visible)) return static_cast<int>(*ordinal);
    refuse("there is no GPU with ordinal {}; this process sees {}", *ordinal,
           counted(visible.size(), "GPU"));
  }
  const bool is_address = word.find(':') != word.npos;
  const GpuId id = is_address ? GpuId::parse(word) : GpuId();
  const auto matches = [&](const VisibleGpu& gpu) {
    return is_address ? may_be_same(gpu.id, id) : has_uuid_start(gpu, word);
  };
  const auto count = std::ranges::count_if(visible, matches);
  if (count == 1 && !word.empty()) {
    return static_cast<int>(std::ranges::find_if(visible, matches) - visible.begin());
  }
  refuse("{} names {} of the {} that this process sees; give an ordinal, a UUID or a PCI address",
         in_quotes(name), count > 1 && !word.empty() ? "several" : "none",
         counted(visible.size(), "GPU"));
}

/// Those of the node's GPUs that other workers may have been given.
std::vector<GpuId> gpus_of_the_job(const Topology& topology, const RankFacts& worker,
                                   const GpuId& own, bool sees_all) {
  std::vector<GpuId> ids;
  for (const VisibleGpu& gpu : gpus_as_planned(topology, PlanOptions{.gpus = {own}}).gpus) {
    const auto is_it = [&](const GpuId& other) { return may_be_same(other, gpu.id); };
    const bool is_used =
        !topology.gpu(gpu.id).minor && std::ranges::none_of(worker.devices.denied, is_it);
    const bool is_seen = std::ranges::any_of(worker.devices.gpus, is_it, &VisibleGpu::id);
    if ((is_used && (is_seen || !sees_all)) || is_it(own)) ids.push_back(gpu.id);
  }

  return ids;
}

Plan only_rank_with(const GpuId& gpu, const Plan& node) {
  const auto own = std::ranges::find_if(node.ranks, [&](const Placement& rank) {
    return !rank.gpus.empty() && may_be_same(rank.gpus.front().id, gpu);
  });
  if (own == node.ranks.end()) refuse("the options leave out the GPU {}", to_string(gpu));
  Plan alone{{*own}};
  std::ranges::copy_if(
      node.findings, std::back_inserter(alone.findings),
      [&](const Finding& finding) { return std::ranges::binary_search(finding.ranks, own->rank); });
  return alone;
}

Plan plan_for_gpu(const Topology& topology, const GpuId& gpu, const PlanOptions& options) {
  return only_rank_with(gpu, plan(topology, std::nullopt, options));
}

/// A worker that a launcher or an earlier call has bound beside its GPU must not shrink again.
bool is_bound_already(const Topology& topology, const RankFacts& worker, const GpuId& gpu,
                      PlanOptions options) {
  const CpuSet held = *options.cpus;
  const PciLocation* const location = topology.locate(gpu);
  options.cpus = worker.process.allowed & topology.cpus();
  if (held == options.cpus || options.cpus->empty() || location == nullptr) return false;
  const Placement planned = plan_for_gpu(topology, gpu, options).ranks.front();
  return (location->local_cpus | planned.cpus).includes(held) &&
         std::ssize(topology.cores_of(held)) <= planned.cores;
}

/// A worker for each GPU that this one sees. That is for a pod that shares its CPUs, and for a
/// machine without a PCI tree, as under gVisor, where only the driver knows the GPUs.
Plan plan_among_seen_gpus(RankFacts worker, const GpuId& gpu, const RankSources& sources,
                          PlaceOptions options) {
  options.plan.oversubscribe = true;
  const bool is_bound =
      options.cpu_policy != CpuPolicy::widen && worker.process.cpus != worker.process.allowed;
  if (is_bound) options.plan.gpus = {gpu};
  return only_rank_with(gpu, place_copies(std::move(worker), std::nullopt, sources, options).plan);
}

}  // namespace

Plan plan_near(RankSources& sources, std::string_view gpu, const PlaceOptions& options,
               bool may_have_hidden_gpus) {
  if (options.plan.gpus_per_rank != 1)
    refuse("a placement near one GPU cannot ask for another number of GPUs");
  const Topology topology = sources.topology();
  const RankFacts worker = observe_worker(sources, options.plan);
  const int ordinal = ordinal_named(gpu, worker.devices);
  const GpuId& id = worker.devices.gpus[ordinal].id;
  PlanOptions planned = within_own_cpus(topology, worker, options);

  planned.oversubscribe = true;  // The worker exists already, and must get some CPU.
  const auto is_it = [&](const Gpu& other) { return may_be_same(other.id, id); };
  const bool is_pod =
      !may_have_hidden_gpus &&
      shares_cpus_with_strangers({topology, RankList({worker}), options.cpu_policy, options.plan});
  if (is_pod || std::ranges::none_of(topology.facts().gpus, is_it))
    return plan_among_seen_gpus(worker, id, sources, options);

  if (planned.gpus.empty() && planned.gpu_indexes.empty()) {
    const bool has_cpuset = !worker.process.allowed.includes(topology.cpus());
    planned.gpus = gpus_of_the_job(topology, worker, id, has_cpuset && !may_have_hidden_gpus);
    // The cpuset is this worker's alone, so no core of it is for anybody else.
    if (has_cpuset && planned.gpus.size() == 1 && !planned.cores_per_rank && planned.map_by.empty())
      planned.cores_per_rank = all_cores;
  }
  const bool keeps_cpus = !options.plan.cpus && is_bound_already(topology, worker, id, planned);
  if (keeps_cpus) {
    planned.gpus = {topology.find_gpu(id) != nullptr ? id : GpuId{id.pci}};
    planned.gpu_indexes.clear();
  }
  Plan alone = plan_for_gpu(topology, id, planned);
  Placement& own = alone.ranks.front();
  own.host = worker.process.host;
  own.gpus.front().ordinal = ordinal;
  if (const std::string& uuid = worker.devices.gpus[ordinal].uuid; !uuid.empty()) {
    own.gpus.front().uuid = uuid;
  }
  return alone;
}

}  // namespace rankfit
