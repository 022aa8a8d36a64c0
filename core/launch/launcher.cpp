#include "core/launch/launcher.hpp"

#include <algorithm>
#include <tuple>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/launch/launcher_families.hpp"

namespace rankfit {
namespace {

bool is_starter(const LauncherFamily& family, const Ancestor& ancestor) {
  return !ancestor.program.empty() && std::ranges::count(family.starters, ancestor.program) > 0;
}

bool is_shell(const Ancestor& ancestor) {
  constexpr std::array<std::string_view, 8> shells{"sh",  "bash", "dash", "zsh",
                                                   "ksh", "csh",  "tcsh", "busybox"};
  return std::ranges::count(shells, ancestor.program) > 0;
}

/// Whether the ancestor was itself started as this very rank, as a wrapper script is.
bool is_same_rank(const LauncherFamily& family, const Environment& ours, const Ancestor& ancestor) {
  if (!ancestor.environment || is_starter(family, ancestor)) return false;
  const std::array names{family.marker, family.local_rank, family.local_size, family.world_rank};
  return std::ranges::all_of(names, [&](std::string_view name) {
    return lookup(ours, name) == lookup(*ancestor.environment, name);
  });
}

/// The process that set the family's variables, or the end of the ancestry.
auto find_setter(const LauncherFamily& family, const Environment& environment,
                 const std::vector<Ancestor>& ancestry) {
  return std::ranges::find_if_not(ancestry, [&](const Ancestor& ancestor) {
    return is_same_rank(family, environment, ancestor);
  });
}

const LauncherFamily& innermost(const std::vector<const LauncherFamily*>& present,
                                const Environment& environment,
                                const std::vector<Ancestor>& ancestry) {
  const auto outwardness = [&](const LauncherFamily* family) {
    const auto setter = find_setter(*family, environment, ancestry);
    const bool found = setter != ancestry.end();
    // A shell that sets a launcher's variables is copying them for a library that reads no others.
    return std::tuple(found && is_shell(*setter), setter - ancestry.begin(),
                      !(found && is_starter(*family, *setter)));
  };
  return **std::ranges::min_element(present, {}, outwardness);
}

std::string job_by_ids(const LauncherFamily& family, const Environment& environment) {
  std::string job;
  if (!environment.contains(family.job_ids.front())) return job;
  for (const std::string_view name : family.job_ids) {
    if (const auto id = lookup(environment, name)) job += fmt::format("{}={};", name, *id);
  }
  return job;
}

std::string job_by_process(const LauncherFamily& family, const Environment& environment,
                           const std::vector<Ancestor>& ancestry) {
  auto setter = find_setter(family, environment, ancestry);
  // From inside a container the wrappers cannot be read, but the launcher's name still shows.
  const auto beyond = std::find_if(setter, ancestry.end(), [&](const Ancestor& ancestor) {
    return is_starter(family, ancestor) ||
           (ancestor.environment && !is_same_rank(family, environment, ancestor));
  });
  if (beyond != ancestry.end() && is_starter(family, *beyond)) setter = beyond;
  if (setter == ancestry.end()) return "";
  return fmt::format("pid={};started={};", setter->pid, setter->start_time);
}

std::string doubt(const LauncherFamily& family, const Environment& environment,
                  std::string_view variable, std::string_view meaning) {
  if (const auto value = lookup(environment, variable)) {
    return fmt::format("{} is {}, which is not a {}", variable, in_quotes(*value), meaning);
  }
  if (!variable.empty()) return fmt::format("{} is set, but {} is not", family.marker, variable);
  return fmt::format("{} is set, but no variable gives the {}", family.marker, meaning);
}

Launcher read_family(const LauncherFamily& family, const Environment& environment) {
  Launcher launcher{.kind = family.kind,
                    .local_rank = rank_number(environment, family.local_rank),
                    .local_size = family.derive_local_size != nullptr
                                      ? family.derive_local_size(environment)
                                      : rank_number(environment, family.local_size),
                    .world_rank = rank_number(environment, family.world_rank),
                    .world_size = rank_number(environment, family.world_size),
                    .job = job_by_ids(family, environment)};
  if (launcher.local_size < 1 || launcher.local_size > limits::ranks) launcher.local_size.reset();
  if (launcher.world_size == 1) {
    if (!environment.contains(family.local_rank)) launcher.local_rank = 0;
    if (!environment.contains(family.local_size)) launcher.local_size = 1;
  }
  if (!launcher.local_rank) {
    launcher.rank_doubt = doubt(family, environment, family.local_rank, "local rank");
  }
  if (!launcher.local_size) {
    launcher.size_doubt = doubt(family, environment, family.local_size, "local size");
  }
  return launcher;
}

}  // namespace

std::string_view to_string(LauncherKind kind) {
  constexpr std::array<std::string_view, 10> names{
      "no launcher", "Open MPI", "Hydra", "MVAPICH",  "Slurm",
      "PALS",        "Flux",     "jsrun", "torchrun", "an unknown launcher"};
  return names.at(static_cast<std::size_t>(kind));
}

Launcher detect_launcher(const Environment& environment, const AncestryReader& read_ancestry) {
  std::vector<const LauncherFamily*> present;
  for (const LauncherFamily& family : launcher_families()) {
    if (marks_a_rank(family, environment)) present.push_back(&family);
  }
  if (present.empty()) return {LauncherKind::none, 0, 1, 0, 1};

  const std::vector<Ancestor> ancestry = read_ancestry();
  const LauncherFamily& family = innermost(present, environment, ancestry);
  Launcher launcher = read_family(family, environment);
  if (launcher.job.empty()) launcher.job = job_by_process(family, environment, ancestry);
  return launcher;
}

}  // namespace rankfit
