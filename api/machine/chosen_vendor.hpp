#pragma once

#include <rankfit/live_devices.hpp>
#include <vector>

namespace rankfit {

/// Asks the vendor of the GPUs that --gpus names, which need not be the machine's main one.
class ChosenVendorDevices : public DeviceSource {
 public:
  ChosenVendorDevices(DeviceDiscovery discovery, const TopologySource& machine,
                      const std::vector<GpuId>& chosen)
      : discovery_(discovery), machine_(machine), chosen_(chosen) {}

  [[nodiscard]] VisibleGpus visible_gpus() const override {
    return live_devices(discovery_, vendor())->visible_gpus();
  }

 private:
  [[nodiscard]] std::optional<Vendor> vendor() const {
    if (chosen_.empty()) return std::nullopt;
    const Topology topology = machine_.topology();
    for (const Gpu& gpu : topology.facts().gpus) {
      if (gpu.id.pci == chosen_.front().pci) return gpu.vendor;
    }
    return std::nullopt;
  }

  DeviceDiscovery discovery_;
  const TopologySource& machine_;
  const std::vector<GpuId>& chosen_;
};

}  // namespace rankfit
