#include "core/launch/nesting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <rankfit/error.hpp>

#include "base/digest.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// RANKFIT_SET reads "NAME=VALUE;NAME=VALUE".
Environment outer_settings(const Environment& inherited) {
  Environment settings;
  for (const std::string_view entry : split(lookup(inherited, "RANKFIT_SET").value_or(""), ';')) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view name = entry.substr(0, equals);
    const std::string_view value = entry.substr(equals + 1);
    if (lookup(inherited, name) == value) settings.emplace(name, value);
  }
  return settings;
}

}  // namespace

bool is_set_by_outer_run(const Environment& inherited, std::string_view name) {
  return outer_settings(inherited).contains(name);
}

void record_settings(EnvironmentChanges& changes, const Environment& inherited) {
  Environment settings = outer_settings(inherited);
  for (const auto& [name, value] : changes.variables) {
    settings.erase(name);
    if (value && !name.starts_with("RANKFIT_")) settings.emplace(name, *value);
  }
  std::string list;
  for (const auto& [name, value] : settings) {
    add_item(list, ";", fmt::format("{}={}", name, value));
  }
  changes.variables["RANKFIT_SET"] = list;
}

void record_process(EnvironmentChanges& changes, const PlacedProcess& process) {
  changes.variables["RANKFIT_PROCESS"] =
      fmt::format("{}:{}:{}", process.pid, hex_digest(process.host), hex_digest(process.job));
}

OuterRun outer_run(const Environment& inherited, const PlacedProcess& own,
                   const AncestryReader& read_ancestry) {
  const auto fields = split(lookup(inherited, "RANKFIT_PROCESS").value_or(""), ':');
  if (fields.size() != 3 || fields[1] != hex_digest(own.host)) return {};
  if (!own.job.empty() && fields[2] == hex_digest(own.job)) return {};
  // srun and ssh carry the variables to processes that have resources of their own.
  const int pid = parse_integer(fields[0]).value_or(0);
  if (pid != own.pid && std::ranges::count(read_ancestry(), pid, &Ancestor::pid) == 0) {
    return {};
  }
  OuterRun outer{.gpus = gpus_from_run(inherited)};
  try {
    outer.cpus = CpuSet::parse(lookup(inherited, "RANKFIT_CPUS").value_or(""));
  } catch (const Error&) {
    outer.cpus.reset();
  }
  return outer;
}

std::optional<std::vector<GpuId>> gpus_from_run(const Environment& inherited) try {
  const auto list = lookup(inherited, "RANKFIT_GPUS");
  if (!list) return std::nullopt;
  std::vector<GpuId> gpus;
  for (const std::string_view id : split(*list, ',')) {
    if (!id.empty()) gpus.push_back(GpuId::parse(id));
  }
  return gpus;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace rankfit
