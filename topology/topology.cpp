#include <algorithm>
#include <array>
#include <rankfit/topology.hpp>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/sort_unique.hpp"
#include "topology/gpu_strength.hpp"
#include "topology/known_devices.hpp"
#include "topology/link_table.hpp"

namespace rankfit {

struct Topology::Indexed {
  MachineFacts facts;
  std::vector<Core> cores;
  std::vector<int> core_of_cpu;  // -1 for a CPU that is offline
  std::vector<NumaDomain> domains;
  std::vector<Gpu> gpus;
  LinkTable links;
};

namespace {

/// For each CPU number, the index of the set that holds it, or -1.
std::vector<int> owners(const std::vector<CpuSet>& sets, const CpuSet& online) {
  std::vector<int> owner(online.empty() ? 0 : online.last() + 1, -1);
  for (int index = 0; index < std::ssize(sets); ++index) {
    for (const auto [first, last] : sets[index].ranges()) {
      std::fill(owner.begin() + first, owner.begin() + last + 1, index);
    }
  }
  return owner;
}

/// Makes the sets online, disjoint and not empty. Where they overlap, the smaller one is kept.
void keep_innermost(std::vector<CpuSet>& sets, const CpuSet& online) {
  for (CpuSet& set : sets) {
    if (!online.includes(set)) set = set & online;
  }
  sort_unique(sets);
  std::ranges::stable_sort(sets, {}, &CpuSet::size);
  CpuSet taken;
  std::erase_if(sets, [&](const CpuSet& set) {
    if (set.empty() || taken.intersects(set)) return true;
    taken |= set;
    return false;
  });
  std::ranges::sort(sets);
}

CpuSet uncovered(const std::vector<CpuSet>& sets, const CpuSet& online) {
  CpuSet covered;
  for (const CpuSet& set : sets) covered |= set;
  return online - covered;
}

std::vector<NumaDomain> find_domains(const MachineFacts& facts) {
  std::vector<CpuSet> sets;
  sets.reserve(facts.numa_nodes.size());
  for (const NumaNode& node : facts.numa_nodes) sets.push_back(node.cpus);
  keep_innermost(sets, facts.cpus);
  const CpuSet in_no_node = uncovered(sets, facts.cpus);
  for (const CpuSet& package : facts.packages) {
    if (package.intersects(in_no_node)) sets.push_back(package & in_no_node);
  }
  std::ranges::sort(sets);

  std::vector<NumaDomain> domains;
  domains.reserve(sets.size());
  for (const CpuSet& cpus : sets) domains.push_back({std::nullopt, cpus});
  for (const NumaNode& node : facts.numa_nodes) {
    const auto same = std::ranges::lower_bound(domains, node.cpus, {}, &NumaDomain::cpus);
    if (same != domains.end() && same->cpus == node.cpus && !same->node) same->node = node.id;
  }
  return domains;
}

/// hwloc's logical order: depth first, with siblings by their lowest CPU.
void order_logically(std::vector<CpuSet>& sets, const std::vector<std::array<int, 4>>& ancestry) {
  std::ranges::sort(sets, {}, [&](const CpuSet& set) {
    std::array<int, 4> key = ancestry[set.first()];
    for (int& ancestor : key) ancestor = std::min(ancestor, set.first());
    return std::pair(key, set.first());
  });
}

/// For each CPU, the lowest CPU of each object around it, outermost first.
std::vector<std::array<int, 4>> ancestries(const MachineFacts& facts,
                                           const std::vector<CpuSet>& domains) {
  std::vector<std::array<int, 4>> ancestry(facts.cpus.empty() ? 0 : facts.cpus.last() + 1);
  const std::array levels{&facts.packages, &domains, &facts.l3_caches, &facts.l2_caches};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const std::vector<int> owner = owners(*levels[level], facts.cpus);
    for (int cpu = 0; cpu < std::ssize(owner); ++cpu) {
      ancestry[cpu][level] = owner[cpu] < 0 ? cpu : (*levels[level])[owner[cpu]].first();
    }
  }
  for (auto& lowest_cpus : ancestry) std::ranges::sort(lowest_cpus);
  return ancestry;
}

void normalise_cpu_objects(MachineFacts& facts) {
  facts.allowed = facts.allowed.value_or(facts.cpus) & facts.cpus;
  for (auto* sets :
       {&facts.cores, &facts.packages, &facts.l1_caches, &facts.l2_caches, &facts.l3_caches}) {
    keep_innermost(*sets, facts.cpus);
  }
  if (CpuSet rest = uncovered(facts.packages, facts.cpus); !rest.empty()) {
    facts.packages.push_back(std::move(rest));
  }
  facts.isolated_cpus = facts.isolated_cpus & facts.cpus;
  for (NumaNode& node : facts.numa_nodes) node.cpus = node.cpus & facts.cpus;
  std::ranges::stable_sort(facts.numa_nodes, {}, &NumaNode::id);
}

/// Sorts the CPU objects of `facts`, and returns its cores.
std::vector<Core> index_cores(MachineFacts& facts, const std::vector<NumaDomain>& domains) {
  std::vector<CpuSet> domain_cpus;
  domain_cpus.reserve(domains.size());
  for (const NumaDomain& domain : domains) domain_cpus.push_back(domain.cpus);
  std::vector<CpuSet> sets = facts.cores;
  for (const int cpu : uncovered(sets, facts.cpus).to_vector()) sets.push_back({cpu});

  const auto ancestry = ancestries(facts, domain_cpus);
  for (auto* level :
       {&sets, &facts.packages, &facts.l1_caches, &facts.l2_caches, &facts.l3_caches}) {
    order_logically(*level, ancestry);
  }
  if (!facts.cores.empty()) facts.cores = sets;

  const std::vector<int> package = owners(facts.packages, facts.cpus);
  const std::vector<int> domain = owners(domain_cpus, facts.cpus);
  const std::vector<int> l3 = owners(facts.l3_caches, facts.cpus);
  std::vector<Core> cores;
  cores.reserve(sets.size());
  for (CpuSet& cpus : sets) {
    const int cpu = cpus.first();
    cores.push_back(
        {std::move(cpus), package[cpu], domain[cpu], l3[cpu], facts.efficiency_cpus.contains(cpu)});
  }
  return cores;
}

CpuSet cpus_near_node(const MachineFacts& facts, std::optional<int> id,
                      bool follow_nearest = true) {
  const auto node = std::ranges::find(facts.numa_nodes, id,
                                      [](const NumaNode& n) { return std::optional(n.id); });
  if (node == facts.numa_nodes.end()) return {};
  return node->cpus.empty() && follow_nearest ? cpus_near_node(facts, node->nearest, false)
                                              : node->cpus;
}

void complete_locality(PciLocation& device, const MachineFacts& facts,
                       const std::vector<NumaDomain>& domains) {
  if (device.chain.empty()) refuse("a device has no PCI address");
  // Both Linux and hwloc say "near every CPU" when they do not know.
  device.near_cpus = device.near_cpus & facts.cpus;
  if (device.near_cpus.empty() || device.near_cpus == facts.cpus) {
    device.near_cpus = domains.size() == 1 ? facts.cpus : cpus_near_node(facts, device.numa);
    if (domains.size() > 1 && device.near_cpus == facts.cpus) device.near_cpus = {};
  }
  if (facts.cpus.empty()) return;  // a file of hints: its node numbers are all that is known

  device.local_cpus = {};
  device.numa.reset();
  for (const NumaDomain& domain : domains) {
    if (!domain.cpus.intersects(device.near_cpus)) continue;
    device.numa = device.local_cpus.empty() ? domain.node : std::nullopt;
    device.local_cpus |= domain.cpus;
  }
}

void normalise_devices(MachineFacts& facts, const std::vector<NumaDomain>& domains) {
  if (const std::size_t count = facts.gpus.size() + facts.nics.size(); count > limits::devices) {
    refuse("{} devices are past the limit of {} a node", count, limits::devices);
  }
  for (Gpu& gpu : facts.gpus) {
    if (gpu.location.chain.empty()) gpu.location.chain.push_back({gpu.id.pci, {}});
    complete_locality(gpu.location, facts, domains);
    if (gpu.location.c2c_mbps == 0) gpu.location.c2c_mbps = c2c_mbps_of_model(gpu);
  }
  for (Nic& nic : facts.nics) {
    complete_locality(nic.location, facts, domains);
    if (nic.data_direct) complete_locality(*nic.data_direct, facts, domains);
    if (nic.name.empty()) nic.name = to_string(nic.location.address());
  }
  for (PciLocation& device : facts.unidentified_devices) complete_locality(device, facts, domains);
  std::ranges::stable_sort(facts.unidentified_devices, {}, &PciLocation::address);
  std::ranges::stable_sort(facts.other_accelerators, {}, &Accelerator::address);
  std::ranges::sort(facts.gpus, {}, &Gpu::id);
  std::ranges::stable_sort(facts.nics, {}, [](const Nic& nic) { return nic.location.address(); });
  mark_management_ports(facts.nics, facts.gpus);
  if (const auto repeat = std::ranges::adjacent_find(facts.gpus, {}, &Gpu::id);
      repeat != facts.gpus.end()) {
    refuse("two GPUs have the id {}", to_string(repeat->id));
  }
}

std::vector<Gpu> of_commonest_vendor(std::vector<Gpu> gpus) {
  std::erase_if(gpus, [](const Gpu& gpu) { return gpu.minor; });
  const Vendor vendor = std::ranges::max(
      {Vendor::nvidia, Vendor::amd, Vendor::intel}, {},
      [&](Vendor candidate) { return std::ranges::count(gpus, candidate, &Gpu::vendor); });
  std::erase_if(gpus, [&](const Gpu& gpu) { return gpu.vendor != vendor; });
  return gpus;
}

}  // namespace

std::string_view to_string(Distance distance) {
  switch (distance) {
    case Distance::local:
      return "local";
    case Distance::package:
      return "package";
    case Distance::remote:
      return "remote";
    case Distance::unknown:
      break;
  }
  return "unknown";
}

Topology::Topology(MachineFacts facts) {
  auto indexed = std::make_shared<Indexed>();
  normalise_cpu_objects(facts);
  indexed->domains = find_domains(facts);
  indexed->cores = index_cores(facts, indexed->domains);
  indexed->core_of_cpu.assign(facts.cpus.empty() ? 0 : facts.cpus.last() + 1, -1);
  for (int core = 0; core < std::ssize(indexed->cores); ++core) {
    for (const int cpu : indexed->cores[core].cpus.to_vector()) indexed->core_of_cpu[cpu] = core;
  }
  normalise_devices(facts, indexed->domains);
  mark_minor_gpus(facts.gpus);
  indexed->links = LinkTable(facts);
  indexed->gpus = of_commonest_vendor(facts.gpus);
  indexed->facts = std::move(facts);
  indexed_ = std::move(indexed);
}

const MachineFacts& Topology::facts() const { return indexed_->facts; }
const std::vector<Core>& Topology::cores() const { return indexed_->cores; }
const std::vector<NumaDomain>& Topology::domains() const { return indexed_->domains; }
const std::vector<Gpu>& Topology::gpus() const { return indexed_->gpus; }

bool Topology::has_unlike_gpus() const { return differ_in_model(gpus()); }
bool Topology::has_links() const { return indexed_->links.joins_devices(); }

std::optional<GpuLink> Topology::link(const GpuId& from, const GpuId& to) const {
  return indexed_->links.find(from, to);
}

int Topology::link_mbps(const GpuId& from, const GpuId& to) const {
  const auto found = link(from, to);
  return found ? found->mbps : 0;
}

const PciLocation* Topology::locate(const GpuId& id) const {
  if (const Gpu* listed = find_gpu(id)) return &listed->location;
  const auto sibling = std::ranges::lower_bound(facts().gpus, GpuId{id.pci}, {}, &Gpu::id);
  if (sibling != facts().gpus.end() && sibling->id.pci == id.pci) return &sibling->location;
  const std::vector<PciLocation>& others = facts().unidentified_devices;
  const auto other = std::ranges::lower_bound(others, id.pci, {}, &PciLocation::address);
  return other != others.end() && other->address() == id.pci ? &*other : nullptr;
}

const Gpu* Topology::find_gpu(const GpuId& id) const {
  const auto gpu = std::ranges::lower_bound(facts().gpus, id, {}, &Gpu::id);
  return gpu != facts().gpus.end() && gpu->id == id ? &*gpu : nullptr;
}

const Gpu& Topology::gpu(const GpuId& id) const {
  if (const Gpu* found = find_gpu(id)) return *found;
  constexpr std::size_t most_listed = 24;
  std::string known;
  for (std::size_t i = 0; i < facts().gpus.size() && i <= most_listed; ++i) {
    known += (i == 0 ? "" : ", ") + (i < most_listed ? to_string(facts().gpus[i].id) : "...");
  }
  refuse("the machine has no GPU {}; it has {}", to_string(id), known.empty() ? "none" : known);
}

std::vector<int> Topology::cores_of(const CpuSet& cpus) const {
  const std::vector<int>& core_of_cpu = indexed_->core_of_cpu;
  std::vector<int> touched;
  for (const auto [first, last] : cpus.ranges()) {
    for (int cpu = first; cpu <= last && cpu < std::ssize(core_of_cpu); ++cpu) {
      if (core_of_cpu[cpu] >= 0) touched.push_back(core_of_cpu[cpu]);
    }
  }
  sort_unique(touched);
  return touched;
}

std::vector<int> Topology::numa_of(const CpuSet& cpus) const {
  std::vector<int> nodes;
  for (const NumaDomain& domain : domains()) {
    if (domain.node && domain.cpus.intersects(cpus)) nodes.push_back(*domain.node);
  }
  std::ranges::sort(nodes);
  return nodes;
}

Distance Topology::distance(const CpuSet& cpus, const PciLocation& device) const {
  if (device.local_cpus.intersects(cpus)) return Distance::local;
  if (device.local_cpus.empty() || !cpus.intersects(this->cpus())) return Distance::unknown;
  const bool same_package = std::ranges::any_of(packages(), [&](const CpuSet& package) {
    return package.intersects(cpus) && package.intersects(device.local_cpus);
  });
  return same_package ? Distance::package : Distance::remote;
}

}  // namespace rankfit
