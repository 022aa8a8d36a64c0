#include "api/process.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <rankfit/apply.hpp>
#include <rankfit/testing/sources.hpp>

#include "backends/device_source/live/child_devices.hpp"
#include "backends/device_source/live/discovery.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/helper_programs.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"
#include "core/job/workers.hpp"
#include "core/launch/slurm.hpp"
#include "formats/site/site_file.hpp"
#include "formats/site/user_options.hpp"

namespace rankfit::api {
namespace {

/// The file in RANKFIT_CONFIG, else the installation's etc/rankfit.yaml, else /etc/rankfit.yaml.
/// There is none if the variable is set and empty.
std::optional<std::string> find_site_file(const Environment& environment) {
  if (const auto named = lookup(environment, "RANKFIT_CONFIG"))
    return named->empty() ? std::nullopt : std::optional<std::string>(named);
  std::vector<std::filesystem::path> folders{"/etc"};
  // The installation may have been moved, so it is found by one of its files.
  if (const auto prolog = find_helper("task-prolog"))
    folders.insert(folders.begin(),
                   (std::filesystem::path(*prolog) / "../../../etc").lexically_normal());
  for (const std::filesystem::path& folder : folders) {
    std::string path = folder / "rankfit.yaml";
    if (::access(path.c_str(), F_OK) == 0) return path;
  }
  return std::nullopt;
}

std::unique_ptr<TopologySource> machine_of(const StartedProcess& process,
                                           const std::optional<Topology>& described,
                                           sysfs::Scan& scan) {
  if (!described) return live_topology(scan, process);
  const CpuSet& cpus = described->allowed_cpus();
  return std::make_unique<testing::FakeTopologySource>(*described,
                                                       ProcessFacts{process.host, cpus, cpus});
}

RankSources::AskDevices devices_of(const StartedProcess& process, const Call& call,
                                   const std::optional<Topology>& described, sysfs::Scan& scan) {
  if (described)
    return [machine = *described](std::optional<Vendor> vendor) {
      return gpus_as_planned(machine, vendor);
    };
  return [&process, &scan, query = call.gpu_query,
          interrupted = call.interrupted](std::optional<Vendor> vendor) {
    if (query == GpuQuery::files_only) {
      Environment in_pci_order = process.inherited;
      in_pci_order.emplace("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
      return gpus_from_files({"/", in_pci_order, &scan}, vendor)
          .value_or(VisibleGpus{.detail = "only a driver could tell"});
    }
    const MachineFiles files("/", process.inherited, &scan);
    if (query == GpuQuery::helper) return discover_gpus_in_child(files, vendor, interrupted);
    return discover_gpus(
        files, query == GpuQuery::driver ? DeviceDiscovery::driver : DeviceDiscovery::files_first,
        vendor);
  };
}

std::vector<int> bound_memory() try {
  MemoryBinding memory = linux_binder()->memory();
  return std::move(memory.nodes);
} catch (const Error&) {
  return {};  // Containers often forbid the question.
}

}  // namespace

StartedProcess this_process() {
  return {host_name(), ::getpid(), process_environment(), ancestry_read_once(), bound_memory()};
}

Defaults read_user_options(const Environment& environment) {
  const auto text = lookup(environment, "RANKFIT_OPTIONS");
  return text ? parse_user_options(std::string(*text)) : Defaults();
}

DefaultSources read_defaults(const Environment& environment) {
  DefaultSources defaults{.owner = slurm::job_owner(environment)};
  if (defaults.owner.user.empty()) defaults.owner.user = lookup(environment, "USER").value_or("");
  if (const auto path = find_site_file(environment))
    defaults.site =
        parse_site_file(in_context(printable(*path), [&] { return read_text_file(*path); }), *path);
  defaults.user = read_user_options(environment);
  return defaults;
}

DefaultSources read_defaults_of_rank(const StartedProcess& process) {
  const Environment& environment = process.inherited;
  DefaultSources defaults = read_defaults(environment);
  // What srun was told is not for the ranks of a launcher that it started.
  if (slurm::is_task(environment) && process.launcher().kind == LauncherKind::slurm)
    defaults.launcher = slurm::requests(environment);
  return defaults;
}

OwnSources::OwnSources(const StartedProcess& process, const Call& call,
                       const std::optional<Topology>& described)
    : machine_(machine_of(process, described, scan_)),
      sources_(*machine_, devices_of(process, call, described, scan_)) {}

void change_environment(const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes.variables) {
    const int status = value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
    if (status != 0) fail(ErrorKind::system, "cannot set {}", name);
  }
}

}  // namespace rankfit::api
