#include "core/launch/launch_names.hpp"

#include <fmt/format.h>

#include "base/host_name.hpp"
#include "base/text.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {

std::string launch_key(const Launcher& launcher, const Environment& environment) {
  std::string key = fmt::format("{} {}", to_string(launcher.kind), launcher.world_size.value_or(0));
  if (launcher.kind == LauncherKind::slurm) return key + ' ' + slurm::step_name(environment);
  add_item(key, "\n", slurm::job_id(environment).value_or(""));
  std::vector<const char*> names{"PBS_JOBID", "LSB_JOBID"};
  if (starts_mpi(launcher.kind)) {
    names.insert(names.end(), {"PALS_APID", "FLUX_JOB_ID", "I_MPI_HYDRA_UUID"});
  } else {
    names.insert(names.end(),
                 {"MASTER_PORT", "TORCHELASTIC_RUN_ID", "HOROVOD_GLOO_RENDEZVOUS_PORT"});
  }
  if (launcher.kind == LauncherKind::open_mpi) names.push_back("PMIX_NAMESPACE");
  for (const char* name : names) add_item(key, "\n", lookup(environment, name).value_or(""));
  return key;
}

// Another launcher may carry Slurm's variables from its first node to the others.
std::string own_node_name(const Launcher& launcher, const Environment& environment,
                          std::string_view host) {
  const auto name = slurm::node_name(environment);
  if (name && (launcher.kind == LauncherKind::slurm || launcher.kind == LauncherKind::none))
    return std::string(*name);
  return std::string(without_domain(host));
}

}  // namespace rankfit
