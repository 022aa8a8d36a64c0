#include "backends/topology_source/nvml/nvml.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <rankfit/error.hpp>
#include <set>

#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/hardware.hpp"
#include "backends/topology_source/nvml/nvml_calls.hpp"
#include "backends/topology_source/sysfs/tree.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/files.hpp"
#include "topology/known_devices.hpp"

namespace rankfit {
namespace {

using Nvml = NvmlCalls<>;
using NvmlDevice = NvmlHandle*;

/// The toolkit's stub prints a warning to standard output when it is started, and only that text
/// tells it from the driver's library, which is many times larger.
bool is_nvml_stub(const RuntimeLibrary& nvml) {
  constexpr std::size_t largest_stub = std::size_t{512} << 10;
  const Descriptor file(::open(nvml.path_of(Nvml::init.name).c_str(), O_RDONLY | O_CLOEXEC));
  const auto bytes = file ? read_to_end(file.get(), 0, largest_stub) : std::nullopt;
  return bytes && bytes->find("is a stub library") != std::string::npos;
}

/// A started NVML. The library counts its starts, so stopping it does not disturb a program that
/// uses it too.
class NvmlSession {
 public:
  explicit NvmlSession(const RuntimeLibrary& nvml) : nvml_(nvml) {
    nvml_.check(Nvml::init.name, nvml_.result_of<int()>(Nvml::init.name));
  }
  NvmlSession(const NvmlSession&) = delete;
  NvmlSession& operator=(const NvmlSession&) = delete;
  ~NvmlSession() { ask(Nvml::shutdown); }

  /// Whether the call exists and succeeds. Older drivers and GPUs lack some of them.
  template <class Signature, class... Args>
  bool ask(NvmlCall<Signature> call, Args... args) const {  // NOLINT(modernize-use-nodiscard)
    return nvml_.has(call.name) &&
           nvml_.result_of<Signature>(call.name, args...) == runtime_success;
  }

 private:
  const RuntimeLibrary& nvml_;
};

std::optional<PciAddress> remote_address(const NvmlSession& nvml, NvmlDevice device,
                                         unsigned link) {
  NvmlPciInfo remote{};
  if (!nvml.ask(Nvml::remote_address, device, link, &remote)) return std::nullopt;
  if (remote.bus > 0xff || remote.device > 0x1f) return std::nullopt;
  return PciAddress{remote.domain, static_cast<std::uint8_t>(remote.bus),
                    static_cast<std::uint8_t>(remote.device), 0};
}

int rate_of_link(const NvmlSession& nvml, NvmlDevice device, unsigned link, const Gpu& gpu) {
  unsigned version = 0;
  if (!nvml.ask(Nvml::link_version, device, link, &version) || version == 0) {
    return nvlink_mbps_of_model(gpu.pci_device);
  }
  if (version >= nvml_nvlink_5) return nvlink_mbps_of_capability(100);
  if (version == nvml_nvlink_3_1) return nvlink_mbps_of_capability(86);
  return nvlink_mbps_of_capability(version == nvml_nvlink_1 ? 60 : 70);
}

using GpusByAddress = std::map<PciAddress, const Gpu*>;

/// NVSwitches are hidden from virtual machines, so a far end of unknown kind is one, as for NCCL.
/// An old driver gives only its address, which for a POWER processor is on bus 0.
bool ends_at_switch(const NvmlSession& nvml, NvmlDevice device, unsigned link,
                    const std::optional<PciAddress>& remote) {
  unsigned kind = 0;
  if (nvml.ask(Nvml::remote_type, device, link, &kind))
    return kind == nvml_switch || kind == nvml_unknown_device;
  return !remote || remote->bus != 0;
}

void add_links_of(const NvmlSession& nvml, NvmlDevice device, const Gpu& gpu,
                  const GpusByAddress& gpus, MachineFacts& facts) {
  const GpuId id{gpu.id.pci};
  std::map<PciAddress, GpuLink> direct;
  SwitchLink switched{id};
  int& active_links = facts.condition.devices[id.pci].active_nvlinks.emplace();
  for (unsigned link = 0; link < nvml_most_links; ++link) {
    unsigned active = 0;
    if (!nvml.ask(Nvml::link_state, device, link, &active) || active == 0) continue;
    ++active_links;
    const int mbps = rate_of_link(nvml, device, link, gpu);
    const auto remote = remote_address(nvml, device, link);
    if (remote && gpus.contains(*remote)) {
      GpuLink& joined = direct.try_emplace(*remote, GpuLink{id, {*remote}}).first->second;
      joined.mbps += mbps;
      ++joined.count;
    } else if (ends_at_switch(nvml, device, link, remote)) {
      switched.mbps += mbps;
      ++switched.count;
    }
  }
  for (const auto& [address, link] : direct) facts.gpu_links.push_back(link);
  if (switched.count > 0) facts.switch_links.push_back(switched);
}

bool is_in_mig_mode(const NvmlSession& nvml, NvmlDevice device) {
  unsigned current = 0;
  unsigned pending = 0;
  return nvml.ask(Nvml::mig_mode, device, &current, &pending) && current == nvml_mig_enabled;
}

/// Nothing unless the GPU has finished its attempt to join a fabric.
std::optional<NvmlFabricInfo> completed_fabric(const NvmlSession& nvml, NvmlDevice device) {
  NvmlFabricInfo fabric;
  if (!nvml.ask(Nvml::fabric, device, &fabric) || fabric.state != nvml_fabric_completed)
    return std::nullopt;
  return fabric;
}

/// Unrelated racks have the same clique, so only both parts together name a domain.
std::optional<std::string> domain_of(const std::optional<NvmlFabricInfo>& fabric) {
  if (!fabric || fabric->status != runtime_success || fabric->cluster_uuid == RuntimeUuid())
    return std::nullopt;
  return fmt::format("{}.{}", dashed_hex(fabric->cluster_uuid), fabric->clique);
}

/// `domains` has the answers of all the GPUs that NVML shows.
void set_domain(const std::set<std::optional<std::string>>& domains, const Gpu& gpu,
                MachineFacts& facts) {
  if (domains.size() > 1)
    facts.notes.emplace_back("The GPUs are not all in one NVLink domain, so the node has none.");
  if (domains.size() != 1 || !*domains.begin()) return;
  if (sysfs::Tree().numbered("dev/nvidia-caps-imex-channels", "channel").empty()) {
    // Some HGX boards have a fabric id although no NVLink leaves them.
    if (gpu.pci_device != 0 && c2c_mbps_of_model(gpu) == 0) return;
    facts.notes.emplace_back(
        "This process sees no IMEX channel, which a job needs for NVLinks to other nodes.");
  }
  facts.nvlink_domain = domains.begin()->value_or("");
}

}  // namespace

void read_nvml_links(MachineFacts& facts, const std::string& library) {
  GpusByAddress gpus;
  for (const Gpu& gpu : facts.gpus) {
    if (gpu.vendor == Vendor::nvidia) gpus.emplace(gpu.id.pci, &gpu);
  }
  if (gpus.empty()) return;
  const auto note = [&](std::string_view why) {
    if (gpus.size() > 1) facts.notes.push_back(fmt::format("NVLinks are unknown: {}.", why));
  };
  const RuntimeLibrary loaded({&library, 1}, nvml_results);
  if (!loaded.is_open()) return note(loaded.origin());
  if (is_nvml_stub(loaded))
    return note(library + " is the CUDA toolkit's stub; take its folder out of LD_LIBRARY_PATH");
  std::vector<PciAddress> without_instances;
  try {
    const NvmlSession nvml(loaded);
    std::set<std::optional<std::string>> domains;
    for (const auto& [address, gpu] : gpus) {
      NvmlDevice device = nullptr;
      if (nvml.ask(Nvml::handle, to_string(address).c_str(), &device)) {
        add_links_of(nvml, device, *gpu, gpus, facts);
        const auto fabric = completed_fabric(nvml, device);
        domains.insert(domain_of(fabric));
        facts.condition.devices[address].fabric_failed =
            fabric && fabric->status != runtime_success;
        if (!gpu->mig && is_in_mig_mode(nvml, device)) without_instances.push_back(address);
      } else {
        facts.notes.push_back(
            fmt::format("NVML does not show the GPU {} to this process.", to_string(address)));
      }
    }
    set_domain(domains, *gpus.begin()->second, facts);
  } catch (const Error& error) {
    note(error.what());
    facts.condition.driver_failure = error.what();
  }
  for (const PciAddress& address : without_instances) set_aside_empty_mig_gpu(address, facts);
}

}  // namespace rankfit
