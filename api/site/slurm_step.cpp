#include "api/site/slurm_step.hpp"

#include <algorithm>
#include <rankfit/cpu_set.hpp>

#include "api/site/defaults.hpp"
#include "base/text.hpp"
#include "core/launch/launcher_variables.hpp"
#include "core/options/cpu_list.hpp"

namespace rankfit {
namespace {

/// Slurm writes "0x00F0", with all masks equally wide.
bool is_spelt_by_slurm(std::string_view mask, std::size_t width) {
  return mask.size() == width && width > 2 && mask.starts_with("0x") &&
         mask.find_first_not_of("0123456789ABCDEF", 2) == mask.npos;
}

/// Slurm does not say who chose a binding, and turns --cpu-bind=cores into masks as it does its own
/// choice. Left to itself it gives the tasks all of the step's CPUs: together, or in equal parts of
/// which the first task has the first.
bool user_chose_cpus(const Environment& environment) {
  const auto type = lookup(environment, "SLURM_CPU_BIND_TYPE");
  if (!type || type->empty()) return false;
  if (type->find("mask_cpu") == type->npos) return true;
  const auto texts = split(lookup(environment, "SLURM_CPU_BIND_LIST").value_or(""), ',');
  std::vector<CpuSet> masks;
  CpuSet all;
  for (const std::string_view text : texts) {
    if (!is_spelt_by_slurm(text, texts.front().size())) return true;
    all |= masks.emplace_back(parse_cpus(text));
  }
  return all.empty() || all.size() < rank_number(environment, "SLURM_CPUS_ON_NODE") ||
         !masks.front().contains(all.first()) ||
         std::ranges::count(masks, masks.front().size(), &CpuSet::size) < std::ssize(masks);
}

/// --gpus-per-task implies the binding per_task, which only says how many GPUs a task wants.
bool user_chose_gpus(const Environment& environment) {
  for (const char* name : {"SLURMD_TRES_BIND", "SLURM_TRES_BIND", "SLURM_GPU_BIND"}) {
    const std::string_view binding = lookup(environment, name).value_or("");
    if (!binding.empty() && binding.find("per_task") == binding.npos) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string_view> why_step_is_left_alone(const Environment& environment) {
  if (is_switched_off(environment)) return "RANKFIT_OFF is set";
  if (!environment.contains("SLURM_STEP_ID") || !is_slurm_task(environment) ||
      environment.contains("SLURM_PTY_PORT")) {
    return "it is a batch or interactive step";
  }
  // The prolog is not told the program, and this is how launchers start their daemons.
  if (rank_number(environment, "SLURM_STEP_NUM_TASKS") <=
      rank_number(environment, "SLURM_STEP_NUM_NODES")) {
    return "it has one task a node, which may start ranks of its own";
  }
  if (user_chose_cpus(environment)) return "it has its own --cpu-bind";
  if (user_chose_gpus(environment)) return "it has its own --gpu-bind";
  return std::nullopt;
}

}  // namespace rankfit
