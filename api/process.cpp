#include "api/process.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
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

std::unique_ptr<TopologySource> machine_of(const std::optional<Topology>& described,
                                           sysfs::PciScan& scan) {
  if (!described) return live_topology(&scan);
  const CpuSet& cpus = described->allowed_cpus();
  return std::make_unique<testing::FakeTopologySource>(*described,
                                                       ProcessFacts{host_name(), cpus, cpus});
}

RankSources::AskDevices devices_of(const Call& call, const std::optional<Topology>& described,
                                   sysfs::PciScan& scan) {
  if (described)
    return [machine = *described](std::optional<Vendor> vendor) {
      return gpus_as_planned(machine, vendor);
    };
  return [&scan, query = call.gpu_query,
          interrupted = call.interrupted](std::optional<Vendor> vendor) {
    const MachineFiles files("/", process_environment(), &scan);
    if (query == GpuQuery::helper) return discover_gpus_in_child(files, vendor, interrupted);
    return discover_gpus(
        files, query == GpuQuery::driver ? DeviceDiscovery::driver : DeviceDiscovery::files_first,
        vendor);
  };
}

}  // namespace

StartedProcess this_process() {
  return {host_name(), ::getpid(), process_environment(), process_ancestry};
}

DefaultSources read_defaults(const Environment& environment) {
  DefaultSources defaults;
  if (const auto path = find_site_file(environment))
    defaults.site =
        parse_site_file(in_context(printable(*path), [&] { return read_text_file(*path); }), *path);
  if (const auto text = lookup(environment, "RANKFIT_OPTIONS"))
    defaults.user = parse_user_options(std::string(*text));
  return defaults;
}

OwnSources::OwnSources(const Call& call, const std::optional<Topology>& described)
    : machine_(machine_of(described, scan_)),
      sources_(*machine_, devices_of(call, described, scan_)) {}

void change_environment(const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes.variables) {
    const int status = value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
    if (status != 0) fail(ErrorKind::system, "cannot set {}", name);
  }
}

}  // namespace rankfit::api
