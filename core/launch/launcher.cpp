#include "core/launch/launcher.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/launch/launcher_table.hpp"
#include "core/launch/launcher_variables.hpp"

namespace rankfit {
namespace {

bool is_starter(const LauncherEntry& entry, const Ancestor& ancestor) {
  return !ancestor.program.empty() && std::ranges::count(entry.starters, ancestor.program) > 0;
}

bool is_shell(const Ancestor& ancestor) {
  constexpr std::array<std::string_view, 8> shells{"sh",  "bash", "dash", "zsh",
                                                   "ksh", "csh",  "tcsh", "busybox"};
  return std::ranges::count(shells, ancestor.program) > 0;
}

/// Whether the ancestor was itself started as this very rank, as a wrapper script is.
bool is_same_rank(const LauncherEntry& entry, const Environment& ours, const Ancestor& ancestor) {
  if (!ancestor.environment || is_starter(entry, ancestor)) return false;
  const std::array names{entry.marker, entry.local_rank, entry.local_size, entry.world_rank};
  return std::ranges::all_of(names, [&](std::string_view name) {
    return lookup(ours, name) == lookup(*ancestor.environment, name);
  });
}

/// The process that set the entry's variables, or the end of the ancestry.
auto find_setter(const LauncherEntry& entry, const Environment& environment,
                 const std::vector<Ancestor>& ancestry) {
  return std::ranges::find_if_not(ancestry, [&](const Ancestor& ancestor) {
    return is_same_rank(entry, environment, ancestor);
  });
}

const LauncherEntry& innermost(const std::vector<const LauncherEntry*>& present,
                               const Environment& environment,
                               const std::vector<Ancestor>& ancestry) {
  const auto nesting_key = [&](const LauncherEntry* entry) {
    const auto setter = find_setter(*entry, environment, ancestry);
    const bool found = setter != ancestry.end();
    // A shell that sets a launcher's variables is copying them for a library that reads no others.
    const bool is_copy = found && is_shell(*setter) && !entry->sets_variables_in_shell;
    return std::tuple(is_copy, setter - ancestry.begin(), !(found && is_starter(*entry, *setter)));
  };
  return **std::ranges::min_element(present, {}, nesting_key);
}

std::string job_by_ids(const LauncherEntry& entry, const Environment& environment) {
  std::string job;
  if (!environment.contains(entry.job_ids.front())) return job;
  for (const std::string_view name : entry.job_ids) {
    if (const auto id = lookup(environment, name)) job += fmt::format("{}={};", name, *id);
  }
  return job;
}

std::string job_by_process(const LauncherEntry& entry, const Environment& environment,
                           const std::vector<Ancestor>& ancestry) {
  auto setter = find_setter(entry, environment, ancestry);
  // From inside a container the wrappers cannot be read, but the launcher's name still shows.
  const auto beyond = std::find_if(setter, ancestry.end(), [&](const Ancestor& ancestor) {
    return is_starter(entry, ancestor) ||
           (ancestor.environment && !is_same_rank(entry, environment, ancestor));
  });
  if (beyond != ancestry.end() && is_starter(entry, *beyond)) setter = beyond;
  if (setter == ancestry.end()) return "";
  return fmt::format("pid={};started={};", setter->pid, setter->start_time);
}

std::string why_missing(const LauncherEntry& entry, const Environment& environment,
                        std::string_view variable, std::string_view meaning) {
  if (const auto value = lookup(environment, variable)) {
    return fmt::format("{} is {}, which is not a {}", variable, in_quotes(*value), meaning);
  }
  if (!variable.empty()) return fmt::format("{} is set, but {} is not", entry.marker, variable);
  return fmt::format("{} is set, but no variable gives the {}", entry.marker, meaning);
}

Launcher read_entry(const LauncherEntry& entry, const Environment& environment) {
  Launcher launcher{
      .kind = entry.kind,
      .local_rank = entry.derive_local_rank != nullptr ? entry.derive_local_rank(environment)
                                                       : rank_number(environment, entry.local_rank),
      .local_size = entry.derive_local_size != nullptr ? entry.derive_local_size(environment)
                                                       : rank_number(environment, entry.local_size),
      .world_rank = rank_number(environment, entry.world_rank),
      .world_size = rank_number(environment, entry.world_size),
      .job = job_by_ids(entry, environment),
      .hint = std::string(entry.hint)};
  if (launcher.local_size < 1 || launcher.local_size > limits::ranks) launcher.local_size.reset();
  if (launcher.world_size == 1) {
    if (!environment.contains(entry.local_rank)) launcher.local_rank = 0;
    if (!environment.contains(entry.local_size)) launcher.local_size = 1;
  }
  if (!launcher.local_rank) {
    launcher.why_no_local_rank = why_missing(entry, environment, entry.local_rank, "local rank");
  }
  if (!launcher.local_size) {
    launcher.why_no_local_size = why_missing(entry, environment, entry.local_size, "local size");
  }
  return launcher;
}

/// Kubeflow gives each pod its RANK, so no process inside the pod has set it.
bool is_only_rank_of_pod(const LauncherEntry& entry, const Environment& environment,
                         const std::vector<Ancestor>& ancestry) {
  if (entry.marker != "RANK" || !environment.contains("KUBERNETES_SERVICE_HOST")) return false;
  return lookup(environment, "PET_NODE_RANK") == lookup(environment, "RANK") ||
         find_setter(entry, environment, ancestry) == ancestry.end();
}

std::vector<const LauncherEntry*> entries_present(const Environment& environment) {
  std::vector<const LauncherEntry*> present;
  for (const LauncherEntry& entry : launcher_table()) {
    if (marks_a_rank(entry, environment)) present.push_back(&entry);
  }
  return present;
}

}  // namespace

std::string_view to_string(LauncherKind kind) { return launcher_entry(kind).name; }

bool starts_mpi(LauncherKind kind) { return launcher_entry(kind).starts_mpi; }

Launcher detect_launcher(const Environment& environment, const AncestryReader& read_ancestry) {
  const std::vector<const LauncherEntry*> present = entries_present(environment);
  if (present.empty()) return {LauncherKind::none, 0, 1, 0, 1};
  if (present.size() == 1) {
    Launcher only = read_entry(*present.front(), environment);
    if (!only.job.empty()) return only;
  }
  const std::vector<Ancestor> ancestry = read_ancestry();
  const LauncherEntry& entry = innermost(present, environment, ancestry);
  Launcher launcher = read_entry(entry, environment);
  if (is_only_rank_of_pod(entry, environment, ancestry)) {
    launcher.local_rank = 0;
    launcher.local_size = 1;
  }
  if (launcher.job.empty()) launcher.job = job_by_process(entry, environment, ancestry);
  return launcher;
}

std::optional<int> launcher_local_size(const Environment& environment,
                                       const AncestryReader& read_ancestry) {
  const std::vector<const LauncherEntry*> present = entries_present(environment);
  if (present.size() == 1) return read_entry(*present.front(), environment).local_size;
  return detect_launcher(environment, read_ancestry).local_size;
}

}  // namespace rankfit
