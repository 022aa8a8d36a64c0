#include <algorithm>
#include <rankfit/testing/sources.hpp>

#include "base/fail.hpp"

namespace rankfit::testing {
namespace {

std::vector<GpuId> gpu_ids(const Topology& topology) {
  std::vector<GpuId> ids;
  ids.reserve(topology.gpus().size());
  for (const Gpu& gpu : topology.gpus()) ids.push_back(gpu.id);
  return ids;
}

/// A hint file does not say what its devices are, so one that a rank sees is taken for a GPU.
bool is_listed_only_by_address(const Topology& topology, const GpuId& id) {
  return std::ranges::binary_search(topology.facts().unidentified_devices, id.pci, {},
                                    &PciLocation::address);
}

}  // namespace

FakeDeviceSource::FakeDeviceSource(const Topology& topology)
    : FakeDeviceSource(topology, gpu_ids(topology)) {}

FakeDeviceSource::FakeDeviceSource(const Topology& topology, const std::vector<GpuId>& visible) {
  answer_.state = visible.empty() ? DriverState::no_device : DriverState::ready;
  for (const GpuId& id : visible) {
    if (std::ranges::count(visible, id) > 1) refuse("GPU {} is listed twice", to_string(id));
    if (is_listed_only_by_address(topology, id)) {
      answer_.gpus.push_back({.id = id, .runtime_index = std::to_string(answer_.gpus.size())});
      continue;
    }
    const Gpu& gpu = topology.gpu(id);
    const auto index = &gpu - topology.facts().gpus.data();
    answer_.gpus.push_back({id, gpu.vendor, gpu.name, gpu.uuid, std::to_string(index)});
  }
}

FakeDeviceSource FakeDeviceSource::failing(std::string message) {
  FakeDeviceSource source{VisibleGpus{}};
  source.failure_ = std::move(message);
  return source;
}

VisibleGpus FakeDeviceSource::visible_gpus() const {
  if (failure_) throw Error(ErrorKind::device, *failure_);
  return answer_;
}

}  // namespace rankfit::testing
