#include "cli/run/program_environment.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::cli {
namespace {

/// A variable, and one NIC as that variable spells it.
struct NicSetting {
  std::string variable;
  std::string value;
};

std::optional<NicSetting> ucx_setting(const PlacedNic& nic) {
  if (nic.fabric == Fabric::slingshot) return std::nullopt;
  if (nic.fabric == Fabric::ethernet) return NicSetting{"UCX_NET_DEVICES", nic.name};
  return NicSetting{"UCX_NET_DEVICES", fmt::format("{}:{}", nic.name, nic.port)};
}

std::optional<NicSetting> ofi_setting(const PlacedNic& nic) {
  switch (nic.fabric) {
    case Fabric::slingshot:
      return NicSetting{"FI_CXI_DEVICE_NAME", nic.name};
    case Fabric::efa:
      return NicSetting{"FI_EFA_IFACE", nic.name};
    case Fabric::infiniband:
    case Fabric::roce:
      return NicSetting{"FI_VERBS_DEVICE_NAME", nic.name};
    case Fabric::ethernet:
      return NicSetting{"FI_TCP_IFACE", nic.name};
    case Fabric::omni_path:
      break;
  }
  return std::nullopt;
}

void append(std::optional<std::string>& list, const std::string& item) {
  list = list.value_or("").empty() ? item : *list + ',' + item;
}

void steer_transport(EnvironmentChanges& changes, const Placement& placement,
                     std::string_view transport,
                     std::optional<NicSetting> (*setting_for)(const PlacedNic&)) {
  for (const PlacedNic& nic : placement.nics) {
    const bool has_name = nic.name != to_string(nic.pci);
    if (const auto setting = has_name ? setting_for(nic) : std::nullopt) {
      auto& list = changes.variables[setting->variable];
      if (!list || setting->variable != "FI_TCP_IFACE") append(list, setting->value);  // takes one
      continue;
    }
    changes.findings.push_back({"nic-unset",
                                Severity::warning,
                                {placement.rank},
                                fmt::format("--set {} knows no name for the {} NIC {}", transport,
                                            to_string(nic.fabric), nic.name)});
  }
}

void describe_placement(EnvironmentChanges& changes, const Placement& placement) {
  changes.variables["RANKFIT_CPUS"] = to_string(placement.cpus);
  auto& gpus = changes.variables["RANKFIT_GPUS"] = "";
  for (const PlacedGpu& gpu : placement.gpus) append(gpus, to_string(gpu.id));
  auto& nics = changes.variables["RANKFIT_NICS"] = "";
  for (const PlacedNic& nic : placement.nics) append(nics, nic.name);
}

}  // namespace

EnvironmentChanges program_environment(const NodeOutcome& node, int local_rank,
                                       const Environment& inherited, LauncherKind launcher,
                                       const EnvironmentRequest& request) {
  const Placement& placement = node.plan.ranks.at(local_rank);
  const Exposure usual = launcher == LauncherKind::torchrun ? Exposure::ranked : Exposure::own;
  EnvironmentChanges changes = gpu_visibility(node, local_rank, request.exposure.value_or(usual));
  describe_placement(changes, placement);

  const auto unless_set = [&](const std::string& name, std::string value) {
    if (trim(lookup(inherited, name).value_or("")).empty()) {
      changes.variables[name] = std::move(value);
    }
  };
  unless_set("OMP_NUM_THREADS", std::to_string(node.core_counts.at(local_rank)));
  unless_set("MV2_ENABLE_AFFINITY", "0");  // or MVAPICH binds the rank again in MPI_Init
  if (request.omp) {
    changes.variables["OMP_PLACES"] = "cores";  // those of the mask that the program starts with
    unless_set("OMP_PROC_BIND", "close");
  }
  if (request.ucx) steer_transport(changes, placement, "ucx", ucx_setting);
  if (request.ofi) steer_transport(changes, placement, "ofi", ofi_setting);
  return changes;
}

}  // namespace rankfit::cli
