#include "backends/topology_source/sysfs/cgroup.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

bool lists(std::string_view options, std::string_view controller) {
  return std::ranges::count(split(options, ','), controller) > 0;
}

struct Group {
  std::string path;  ///< "/job_7/step_0", or "" for the root
  bool v1 = false;
};

/// From the text of proc/PID/cgroup. Where both versions are in use, version 1 has the controller.
std::optional<Group> group_with(std::string_view controller, const std::string& groups) {
  std::optional<Group> group;
  for (const std::string_view line : split(groups, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() >= 3 && (lists(fields[1], controller) || (fields[1].empty() && !group)))
      group = Group{std::string(line.substr(fields[0].size() + fields[1].size() + 2)),
                    !fields[1].empty()};
  }
  return group;
}

/// Nothing for a path whose dots lead out of this process's cgroup namespace.
std::optional<std::string> below_root(const std::string& path) {
  if (!path.starts_with('/') || path.find("/..") != path.npos) return std::nullopt;
  return path == "/" ? "" : path;
}

std::optional<std::string> own_group(const Tree& tree) {
  if (const auto group = tree.text("proc/self/cpuset")) return below_root(*group);
  const auto group = group_with("cpuset", tree.text("proc/self/cgroup").value_or(""));
  return group ? below_root(group->path) : std::nullopt;
}

struct Mount {
  std::string folder;
  std::string group;  ///< the one that the folder shows: a container mounts only its own
  bool v1 = false;
};

/// Version 1 first: where both are mounted, it has the controller.
std::vector<Mount> mounts_with(std::string_view controller, const Tree& tree) {
  const auto detailed = tree.text("proc/self/mountinfo");
  const std::string table = detailed ? *detailed : tree.text("proc/mounts").value_or("");
  std::vector<Mount> mounts;
  for (const std::string_view line : split(table, '\n')) {
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() < (detailed ? 10U : 4U)) continue;
    const std::string_view type = detailed ? fields[fields.size() - 3] : fields[2];
    const std::string_view folder = fields[detailed ? 4 : 1];
    const bool v1 = type == controller ||
                    (type == "cgroup" && lists(detailed ? fields.back() : fields[3], controller));
    if ((!v1 && type != "cgroup2") || folder.size() < 2 || folder[1] == '/') continue;
    if (folder.find("..") != folder.npos) continue;
    const std::string_view group = detailed && fields[3] != "/" ? fields[3] : "";
    mounts.insert(v1 ? mounts.begin() : mounts.end(),
                  {std::string(folder.substr(1)), std::string(group), v1});
  }
  return mounts;
}

std::optional<CpuSet> cpus_in(const Tree& tree, const std::string& folder, bool v1) {
  if (!v1) return tree.cpu_list(folder + "/cpuset.cpus.effective");
  for (const char* name : {"/cpuset.effective_cpus", "/cpuset.cpus", "/effective_cpus", "/cpus"}) {
    if (auto cpus = tree.cpu_list(folder + name); cpus && !cpus->empty()) return cpus;
  }
  return std::nullopt;
}

/// Version 2 has "150000 100000" or "max 100000" in one file. Version 1 has two, and -1 for no
/// limit.
std::optional<double> quota_in(const Tree& tree, const std::string& folder, bool v1) {
  const std::string text = tree.text(folder + (v1 ? "/cpu.cfs_quota_us" : "/cpu.max")).value_or("");
  const std::vector<std::string_view> words = split(text, ' ');
  const auto time = parse_integer<long long>(words.front());
  if (!time || *time <= 0) return std::nullopt;
  const auto period = v1 ? tree.number(folder + "/cpu.cfs_period_us") : parse_integer(words.back());
  if (!period || *period <= 0) return std::nullopt;
  return static_cast<double>(*time) / *period;
}

std::optional<std::size_t> free_memory_in(const Tree& tree, const std::string& folder, bool v1) {
  const auto bytes = [&](const char* file) {
    return parse_integer<std::size_t>(tree.text(folder + file).value_or("")).value_or(SIZE_MAX);
  };
  const std::size_t limit =
      v1 ? bytes("/memory.limit_in_bytes") : std::min(bytes("/memory.max"), bytes("/memory.high"));
  if (limit == SIZE_MAX) return std::nullopt;
  const std::string use = tree.text(folder + "/memory.stat").value_or("");
  std::size_t used = 0;
  for (const char* key : {v1 ? "total_rss" : "anon", v1 ? "total_shmem" : "shmem"})
    used += parse_integer<std::size_t>(field(use, key)).value_or(0);
  return limit - std::min(limit, used);
}

/// The least that `limit_in` finds in a group and its ancestors.
template <class Limit>
auto tightest(Limit limit_in, const Tree& tree, const std::string& mount, std::string below,
              bool v1) {
  decltype(limit_in(tree, mount, v1)) least;
  for (;; below.erase(below.rfind('/'))) {
    const auto limit = limit_in(tree, mount + below, v1);
    if (limit && (!least || *limit < *least)) least = limit;
    if (below.empty()) return least;
  }
}

}  // namespace

std::optional<double> cgroup_quota(const Tree& tree, const std::string& process) {
  const auto group = group_with("cpu", tree.text("proc/" + process + "/cgroup").value_or(""));
  const auto path = group ? below_root(group->path) : std::nullopt;
  if (!group || !path) return std::nullopt;

  // A container that mounts only its own group has that at the top, where the search ends.
  const std::string usual = group->v1 ? "sys/fs/cgroup/cpu" : "sys/fs/cgroup";
  if (const auto quota = tightest(quota_in, tree, usual, *path, group->v1)) return quota;
  if (tree.text(usual + (group->v1 ? "/cpu.cfs_period_us" : "/cgroup.controllers")))
    return std::nullopt;
  for (const Mount& mount : mounts_with("cpu", tree)) {
    if (mount.v1 == group->v1 && (*path + '/').starts_with(mount.group + '/'))
      return tightest(quota_in, tree, mount.folder, path->substr(mount.group.size()), mount.v1);
  }
  return std::nullopt;
}

std::optional<std::size_t> cgroup_free_memory(const Tree& tree) {
  const auto group = group_with("memory", tree.text("proc/self/cgroup").value_or(""));
  const auto path = group ? below_root(group->path) : std::nullopt;
  if (!group || !path) return std::nullopt;
  for (const Mount& mount : mounts_with("memory", tree)) {
    if (mount.v1 == group->v1 && (*path + '/').starts_with(mount.group + '/'))
      return tightest(free_memory_in, tree, mount.folder, path->substr(mount.group.size()),
                      mount.v1);
  }
  return std::nullopt;
}

std::optional<CpuSet> cgroup_cpus(const Tree& tree) {
  const auto group = own_group(tree);
  if (!group) return std::nullopt;
  // The usual places come first: a compute node's table of mounts is long.
  if (auto cpus = cpus_in(tree, "sys/fs/cgroup" + *group, false)) return cpus;
  if (auto cpus = cpus_in(tree, "sys/fs/cgroup/cpuset" + *group, true)) return cpus;
  for (const Mount& mount : mounts_with("cpuset", tree)) {
    if (!(*group + '/').starts_with(mount.group + '/')) continue;
    // A group without the controller has its nearest ancestor's CPUs.
    for (std::string below = group->substr(mount.group.size());; below.erase(below.rfind('/'))) {
      if (auto cpus = cpus_in(tree, mount.folder + below, mount.v1)) return cpus;
      if (below.empty()) break;
    }
  }
  return std::nullopt;
}

}  // namespace rankfit::sysfs
