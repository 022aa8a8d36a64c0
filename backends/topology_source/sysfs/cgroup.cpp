#include "backends/topology_source/sysfs/cgroup.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

bool lists_cpuset(std::string_view options) {
  return std::ranges::count(split(options, ','), "cpuset") > 0;
}

/// "/job_7/step_0", or "" for the root.
std::optional<std::string> own_group(const Tree& tree) {
  std::optional<std::string> group = tree.text("proc/self/cpuset");
  const std::string groups = group ? "" : tree.text("proc/self/cgroup").value_or("");
  for (const std::string_view line : split(groups, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() >= 3 && (lists_cpuset(fields[1]) || (fields[1].empty() && !group))) {
      group = line.substr(fields[0].size() + fields[1].size() + 2);
    }
  }
  // Dots lead out of this process's cgroup namespace.
  if (!group || !group->starts_with('/') || group->find("/..") != group->npos) return std::nullopt;
  return *group == "/" ? "" : *group;
}

struct Mount {
  std::string folder;
  std::string group;  ///< the one that the folder shows: a container mounts only its own
  bool v1 = false;
};

/// Version 1 first: where both are mounted, it has the controller.
std::vector<Mount> cpuset_mounts(const Tree& tree) {
  const auto detailed = tree.text("proc/self/mountinfo");
  const std::string table = detailed ? *detailed : tree.text("proc/mounts").value_or("");
  std::vector<Mount> mounts;
  for (const std::string_view line : split(table, '\n')) {
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() < (detailed ? 10U : 4U)) continue;
    const std::string_view type = detailed ? fields[fields.size() - 3] : fields[2];
    const std::string_view folder = fields[detailed ? 4 : 1];
    const bool v1 = type == "cpuset" ||
                    (type == "cgroup" && lists_cpuset(detailed ? fields.back() : fields[3]));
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

}  // namespace

std::optional<CpuSet> cgroup_cpus(const Tree& tree) {
  const auto group = own_group(tree);
  if (!group) return std::nullopt;
  // The usual places come first: a compute node's table of mounts is long.
  if (auto cpus = cpus_in(tree, "sys/fs/cgroup" + *group, false)) return cpus;
  if (auto cpus = cpus_in(tree, "sys/fs/cgroup/cpuset" + *group, true)) return cpus;
  for (const Mount& mount : cpuset_mounts(tree)) {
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
