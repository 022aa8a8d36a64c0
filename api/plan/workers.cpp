#include "api/plan/workers.hpp"

#include <algorithm>
#include <rankfit/plan.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// A source that cannot number partitions gives only the address.
bool may_be_same(const GpuId& one, const GpuId& other) {
  return one.pci == other.pci && (!one.partition || !other.partition || one == other);
}

PlanOptions within_own_cpus(const Parent& parent, const PlaceOptions& options) {
  if (options.cpu_policy == CpuPolicy::keep) refuse("a plan chooses CPUs, so they cannot be kept");
  const ProcessFacts& process = parent.process;
  const CpuSet own = (options.cpu_policy == CpuPolicy::widen ? process.allowed : process.cpus) &
                     parent.topology.cpus();
  PlanOptions planned = options.plan;
  planned.cpus = planned.cpus.value_or(own) & own;
  if (planned.cpus->empty()) {
    refuse("none of the CPUs to plan on is among this process's, {}", to_string(process.cpus));
  }
  return planned;
}

bool names_gpus(const PlanOptions& options) {
  return !options.gpus.empty() || !options.gpu_indexes.empty();
}

void take_ordinal(PlacedGpu& gpu, const std::vector<VisibleGpu>& visible, int ordinal) {
  gpu.ordinal = ordinal;
  if (!visible[ordinal].uuid.empty()) gpu.uuid = visible[ordinal].uuid;
}

int visible_ordinal(const PlacedGpu& gpu, const std::vector<VisibleGpu>& visible) {
  std::vector<int> candidates;
  for (int ordinal = 0; ordinal < std::ssize(visible); ++ordinal) {
    if (!may_be_same(visible[ordinal].id, gpu.id)) continue;
    if (!gpu.uuid.empty() && visible[ordinal].uuid == gpu.uuid) return ordinal;
    candidates.push_back(ordinal);
  }
  if (candidates.empty()) refuse("this process does not see the GPU {}", to_string(gpu.id));
  return candidates[gpu.id.partition.value_or(0) % candidates.size()];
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
  const auto id = word.find(':') != word.npos ? std::optional(GpuId::parse(word)) : std::nullopt;
  const auto matches = [&](const VisibleGpu& gpu) {
    return id ? may_be_same(gpu.id, *id) : has_uuid_start(gpu, word);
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
std::vector<GpuId> gpus_of_the_job(const Parent& worker, const GpuId& own) {
  std::vector<GpuId> ids;
  for (const VisibleGpu& gpu : gpus_as_planned(worker.topology, {.gpus = {own}}).gpus) {
    const auto is_it = [&](const GpuId& denied) { return may_be_same(denied, gpu.id); };
    if (std::ranges::none_of(worker.devices.denied, is_it)) ids.push_back(gpu.id);
  }
  return ids;
}

Plan share_of_gpu(const Topology& topology, const GpuId& gpu, const PlanOptions& options) {
  const Plan node = plan(topology, std::nullopt, options);
  const auto own = std::ranges::find_if(node.ranks, [&](const Placement& rank) {
    return !rank.gpus.empty() && may_be_same(rank.gpus.front().id, gpu);
  });
  if (own == node.ranks.end()) refuse("the options leave out the GPU {}", to_string(gpu));
  Plan share{{*own}};
  std::ranges::copy_if(
      node.findings, std::back_inserter(share.findings),
      [&](const Finding& finding) { return std::ranges::binary_search(finding.ranks, own->rank); });
  return share;
}

/// A worker that a launcher or an earlier call has bound beside its GPU must not shrink again.
bool is_bound_already(const Parent& worker, const GpuId& gpu, PlanOptions options) {
  const CpuSet held = *options.cpus;
  const PciLocation* const location = worker.topology.locate(gpu);
  options.cpus = worker.process.allowed & worker.topology.cpus();
  if (held == options.cpus || options.cpus->empty() || location == nullptr) return false;
  const Placement share = share_of_gpu(worker.topology, gpu, options).ranks.front();
  return (location->local_cpus | share.cpus).includes(held) &&
         std::ssize(worker.topology.cores_of(held)) <= share.cores;
}

}  // namespace

VisibleGpus gpus_as_planned(const Topology& topology, const PlanOptions& options) {
  std::vector<Gpu> gpus = topology.gpus();
  const auto is_chosen = [&](const Gpu& gpu) { return gpu.id.pci == options.gpus.front().pci; };
  if (!options.gpus.empty() && std::ranges::none_of(gpus, is_chosen)) {
    gpus = topology.facts().gpus;
    const auto chosen = std::ranges::find_if(gpus, is_chosen);
    if (chosen == gpus.end()) refuse("the machine has no GPU {}", to_string(options.gpus.front()));
    std::erase_if(gpus, [vendor = chosen->vendor](const Gpu& gpu) { return gpu.vendor != vendor; });
  }
  VisibleGpus all{gpus.empty() ? DriverState::no_device : DriverState::ready};
  for (const Gpu& gpu : gpus) {
    all.gpus.push_back({gpu.id, gpu.vendor, gpu.name, gpu.uuid, std::to_string(all.gpus.size())});
  }
  return all;
}

Plan plan_workers(const Parent& parent, std::optional<int> count, const PlaceOptions& options) {
  const std::vector<VisibleGpu>& visible = parent.devices.gpus;
  PlanOptions planned = within_own_cpus(parent, options);
  if (!names_gpus(planned)) {
    for (const VisibleGpu& gpu : visible) {
      const GpuId id = parent.topology.find_gpu(gpu.id) != nullptr ? gpu.id : GpuId{gpu.id.pci};
      if (std::ranges::count(planned.gpus, id) == 0) planned.gpus.push_back(id);
    }
    if (visible.empty()) planned.gpus_per_rank = 0;
  }
  if (options.require_gpu && planned.gpus_per_rank == 0) {
    fail(ErrorKind::device, "a GPU is required, but the workers get none: {}",
         parent.devices.detail);
  }
  Plan workers = plan(parent.topology, count, planned);
  for (Placement& worker : workers.ranks) {
    worker.host = parent.process.host;
    for (PlacedGpu& gpu : worker.gpus) take_ordinal(gpu, visible, visible_ordinal(gpu, visible));
  }
  return workers;
}

Plan plan_near(const Parent& worker, std::string_view gpu, const PlaceOptions& options) {
  const int ordinal = ordinal_named(gpu, worker.devices);
  const GpuId& id = worker.devices.gpus[ordinal].id;
  PlanOptions planned = within_own_cpus(worker, options);
  if (planned.gpus_per_rank != 1) refuse("a placement near one GPU has just that GPU");
  planned.oversubscribe = true;  // The worker exists already, and must get some CPU.
  if (!names_gpus(planned)) planned.gpus = gpus_of_the_job(worker, id);
  const bool keeps_cpus = !options.plan.cpus && is_bound_already(worker, id, planned);
  if (keeps_cpus) {
    planned.gpus = {worker.topology.find_gpu(id) != nullptr ? id : GpuId{id.pci}};
    planned.gpu_indexes.clear();
  }
  Plan share = share_of_gpu(worker.topology, id, planned);
  share.ranks.front().host = worker.process.host;
  take_ordinal(share.ranks.front().gpus.front(), worker.devices.gpus, ordinal);
  return share;
}

}  // namespace rankfit
