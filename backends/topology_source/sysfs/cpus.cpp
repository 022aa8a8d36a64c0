#include <algorithm>
#include <array>

#include "backends/topology_source/sysfs/parts.hpp"
#include "base/fail.hpp"

namespace rankfit::sysfs {
namespace {

std::string cpu_file(int cpu, std::string_view name) {
  return fmt::format("sys/devices/system/cpu/cpu{}/{}", cpu, name);
}

/// Old kernels have no lists, only masks.
struct SharingFile {
  std::string list;
  std::string mask;

  [[nodiscard]] std::optional<CpuSet> read(const Tree& tree, int cpu) const {
    auto cpus = tree.cpu_list(cpu_file(cpu, list));
    return cpus ? cpus : tree.cpu_mask(cpu_file(cpu, mask));
  }
};

SharingFile topology_file(const std::string& name) {
  return {"topology/" + name + "_list", "topology/" + name};
}

/// The sets of CPUs that share something, from one file for each set.
std::vector<CpuSet> read_groups(const Tree& tree, const CpuSet& online, const SharingFile& file) {
  std::vector<CpuSet> groups;
  CpuSet seen;
  for (const int cpu : online.to_vector()) {
    if (seen.contains(cpu)) continue;
    auto group = file.read(tree, cpu);
    if (!group || !group->contains(cpu)) continue;
    seen |= *group;
    groups.push_back(*std::move(group));
  }
  return groups;
}

/// The files of the L1, L2 and L3 that hold data. Linux numbers every CPU's caches alike.
std::array<std::optional<SharingFile>, 3> cache_files(const Tree& tree, int cpu) {
  std::array<std::vector<std::string>, 3> folders;
  for (const int index : tree.numbered(cpu_file(cpu, "cache"), "index")) {
    std::string folder = fmt::format("cache/index{}/", index);
    const int level = tree.number(cpu_file(cpu, folder + "level")).value_or(0);
    if (level >= 1 && level <= std::ssize(folders)) folders[level - 1].push_back(std::move(folder));
  }
  const auto holds_data = [&](const std::string& folder) {
    return tree.text(cpu_file(cpu, folder + "type")) != "Instruction";
  };
  std::array<std::optional<SharingFile>, 3> files;
  for (std::size_t level = 0; level < files.size(); ++level) {
    const std::vector<std::string>& caches = folders[level];
    if (caches.empty()) continue;
    // Only a level that is split has a cache for instructions, so the last one needs no check.
    const std::string& folder = *std::find_if(caches.begin(), caches.end() - 1, holds_data);
    files[level] = {folder + "shared_cpu_list", folder + "shared_cpu_map"};
  }
  return files;
}

void read_caches(const Tree& tree, MachineFacts& facts) {
  const int first = facts.cpus.first();
  const auto [l1, l2, l3] = cache_files(tree, first);
  if (l1) {
    // No processor mixes cores that own their L1 with cores that share or split one.
    const bool own = !facts.cores.empty() && l1->read(tree, first) == facts.cores.front();
    facts.l1_caches = own ? facts.cores : read_groups(tree, facts.cpus, *l1);
  }
  if (l2) facts.l2_caches = read_groups(tree, facts.cpus, *l2);
  if (l3) facts.l3_caches = read_groups(tree, facts.cpus, *l3);
}

/// The first and last core, and the first with each number of threads. A hybrid processor's kinds
/// are numbered in blocks, so these show whether the others are worth reading.
std::vector<int> sample_cpus(const std::vector<CpuSet>& cores) {
  std::vector<int> sample{cores.back().first()};
  std::set<int> sizes;
  for (const CpuSet& core : cores) {
    if (sizes.insert(core.size()).second) sample.push_back(core.first());
  }
  return sample;
}

CpuSet read_efficiency_cpus(const Tree& tree, const std::vector<CpuSet>& cores) {
  const auto atoms = tree.cpu_list("sys/devices/cpu_atom/cpus");
  const auto low_power = tree.cpu_list("sys/devices/cpu_lowpower/cpus");
  if (atoms || low_power) return atoms.value_or(CpuSet()) | low_power.value_or(CpuSet());
  if (cores.empty()) return {};
  // Some x86 kernels give every core the same capacity, so equal values fall through to the next
  // file.
  for (const char* measure : {"cpu_capacity", "cpufreq/cpuinfo_max_freq"}) {
    const auto speed = [&](int cpu) { return tree.number(cpu_file(cpu, measure)).value_or(0); };
    std::vector<int> speeds = sample_cpus(cores);
    std::ranges::transform(speeds, speeds.begin(), speed);
    const auto [least, most] = std::ranges::minmax(speeds);
    if (!differ_in_kind(least, most)) continue;
    std::map<int, CpuSet> by_speed;
    for (const CpuSet& core : cores) by_speed[speed(core.first())] |= core;
    return efficiency_cpus(by_speed);
  }
  return {};
}

}  // namespace

CpuSet online_cpus(const Tree& tree) {
  CpuSet online = tree.cpu_list("sys/devices/system/cpu/online").value_or(CpuSet());
  if (!online.empty()) return online;
  for (const int cpu : tree.numbered("sys/devices/system/cpu", "cpu")) {
    if (tree.number(cpu_file(cpu, "online")) != 0) online.insert(cpu);
  }
  return online;
}

void read_cpus(const Tree& tree, const CpuSet& online, MachineFacts& facts) {
  facts.cpus = online;
  if (facts.cpus.empty()) refuse("sys/devices/system/cpu is missing, or lists no online CPU");
  facts.cores = read_groups(tree, facts.cpus, topology_file("thread_siblings"));
  facts.packages = read_groups(tree, facts.cpus, topology_file("core_siblings"));
  read_caches(tree, facts);
  facts.efficiency_cpus = read_efficiency_cpus(tree, facts.cores);
  facts.isolated_cpus = tree.cpu_list("sys/devices/system/cpu/isolated").value_or(CpuSet());
  if (facts.cores.empty()) {  // a sandbox that hides them
    facts.notes.emplace_back("sysfs does not say which CPUs share a core: each counts as one.");
    for (const int cpu : facts.cpus.to_vector()) facts.cores.push_back({cpu});
  }
}

}  // namespace rankfit::sysfs
