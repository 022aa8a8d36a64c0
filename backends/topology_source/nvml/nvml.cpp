#include "backends/topology_source/nvml/nvml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <rankfit/error.hpp>

#include "backends/device_source/runtime_library.hpp"
#include "backends/topology_source/gpu_links.hpp"

namespace rankfit {
namespace {

constexpr std::array<ResultMeaning, 5> nvml_results{{
    {4, "no permission"},
    {9, "the driver is not loaded"},
    {15, "a GPU has fallen off the bus"},
    {18, "the library and the kernel module are of different versions"},
    {999, "unknown error"},
}};

using NvmlDevice = struct NvmlHandle*;

/// nvmlPciInfo_t.
struct NvmlPciInfo {
  std::array<char, 16> legacy_bus_id;
  unsigned domain;
  unsigned bus;
  unsigned device;
  unsigned device_id;
  unsigned subsystem_id;
  std::array<char, 32> bus_id;
};

/// A started NVML. The library counts its starts, so stopping it does not disturb a program that
/// uses it too.
class NvmlSession {
 public:
  explicit NvmlSession(const RuntimeLibrary& nvml) : nvml_(nvml) {
    nvml_.check("nvmlInit_v2", nvml_.result_of<int()>("nvmlInit_v2"));
  }
  NvmlSession(const NvmlSession&) = delete;
  NvmlSession& operator=(const NvmlSession&) = delete;
  ~NvmlSession() { ask("nvmlShutdown"); }

  /// Whether the call exists and succeeds. Older drivers and GPUs lack some of them.
  template <class... Args>
  bool ask(const char* call, Args... args) const {  // NOLINT(modernize-use-nodiscard)
    return nvml_.has(call) && nvml_.result_of<int(Args...)>(call, args...) == runtime_success;
  }

 private:
  const RuntimeLibrary& nvml_;
};

std::optional<PciAddress> remote_address(const NvmlSession& nvml, NvmlDevice device,
                                         unsigned link) {
  NvmlPciInfo remote{};
  if (!nvml.ask("nvmlDeviceGetNvLinkRemotePciInfo_v2", device, link, &remote)) return std::nullopt;
  if (remote.bus > 0xff || remote.device > 0x1f) return std::nullopt;
  return PciAddress{remote.domain, static_cast<std::uint8_t>(remote.bus),
                    static_cast<std::uint8_t>(remote.device), 0};
}

int rate_of_link(const NvmlSession& nvml, NvmlDevice device, unsigned link, const Gpu& gpu) {
  // The version is an enumeration, in which 1 is NVLink 1 and 7 is NVLink 5.
  unsigned version = 0;
  if (!nvml.ask("nvmlDeviceGetNvLinkVersion", device, link, &version) || version == 0) {
    return nvlink_mbps_of_model(gpu.pci_device);
  }
  if (version >= 7) return nvlink_mbps_of_capability(100);
  return nvlink_mbps_of_capability(version == 1 ? 60 : 70);
}

using GpusByAddress = std::map<PciAddress, const Gpu*>;

/// A driver that does not name the kind of the far end leaves only its address. NVSwitches are
/// hidden from virtual machines, and a POWER processor's links end at bus 0 of a domain.
bool ends_at_switch(const NvmlSession& nvml, NvmlDevice device, unsigned link,
                    const std::optional<PciAddress>& remote) {
  constexpr unsigned nvswitch = 2;
  unsigned kind = 0;
  if (nvml.ask("nvmlDeviceGetNvLinkRemoteDeviceType", device, link, &kind)) return kind == nvswitch;
  return !remote || remote->bus != 0;
}

void add_links_of(const NvmlSession& nvml, NvmlDevice device, const Gpu& gpu,
                  const GpusByAddress& gpus, MachineFacts& facts) {
  constexpr unsigned most_links = 36;
  const GpuId id{gpu.id.pci};
  std::map<PciAddress, GpuLink> direct;
  SwitchLink switched{id};
  for (unsigned link = 0; link < most_links; ++link) {
    unsigned active = 0;
    if (!nvml.ask("nvmlDeviceGetNvLinkState", device, link, &active) || active == 0) continue;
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

}  // namespace

void read_nvml_links(MachineFacts& facts, const std::string& library) {
  GpusByAddress gpus;
  for (const Gpu& gpu : facts.gpus) {
    if (gpu.vendor == Vendor::nvidia) gpus.emplace(gpu.id.pci, &gpu);
  }
  if (gpus.size() < 2) return;
  const auto note = [&](std::string_view why) {
    facts.notes.push_back(fmt::format("NVLinks are unknown: {}.", why));
  };
  const RuntimeLibrary loaded({&library, 1}, nvml_results);
  if (!loaded.is_open()) return note(loaded.origin());
  try {
    const NvmlSession nvml(loaded);
    for (const auto& [address, gpu] : gpus) {
      NvmlDevice device = nullptr;
      if (nvml.ask("nvmlDeviceGetHandleByPciBusId_v2", to_string(address).c_str(), &device)) {
        add_links_of(nvml, device, *gpu, gpus, facts);
      } else {
        facts.notes.push_back(
            fmt::format("NVML does not show the GPU {} to this process.", to_string(address)));
      }
    }
  } catch (const Error& error) {
    note(error.what());
  }
}

}  // namespace rankfit
