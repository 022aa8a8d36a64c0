#include "backends/device_source/cuda/cuda_devices.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace rankfit {
namespace {

VisibleGpu describe_gpu(const RuntimeLibrary& cuda, int ordinal) {
  const int device = cuda.device("cuDeviceGet", ordinal);
  VisibleGpu gpu{.id = {cuda.pci_address("cuDeviceGetPCIBusId", device)},
                 .vendor = Vendor::nvidia,
                 .name = cuda.text("cuDeviceGetName", device)};
  // Only the second version of the call, from CUDA 11.4, tells a MIG instance from its parent.
  const RuntimeUuid whole = cuda.uuid("cuDeviceGetUuid", device);
  const RuntimeUuid own =
      cuda.has("cuDeviceGetUuid_v2") ? cuda.uuid("cuDeviceGetUuid_v2", device) : whole;
  const bool mig = own != whole || gpu.name.find(" MIG ") != std::string::npos;
  gpu.uuid = (mig ? "MIG-" : "GPU-") + dashed_hex(own);
  return gpu;
}

}  // namespace

VisibleGpus CudaDevices::visible_gpus() const {
  const RuntimeLibrary cuda({&library_, 1}, cuda_results);
  if (!cuda.is_open()) {
    return {.state = DriverState::no_driver, .detail = "no CUDA driver: " + cuda.origin()};
  }
  const int started = cuda.result_of<RuntimeCalls<>::Init>("cuInit", 0U);
  if (started == cuda_stub_library) {
    return {.state = DriverState::stub,
            .detail = library_ + " is the CUDA toolkit's stub, not a driver; take its folder out " +
                      "of LD_LIBRARY_PATH"};
  }
  if (started != runtime_no_device) cuda.check("cuInit", started);
  const int count = started == runtime_no_device ? 0 : cuda.count("cuDeviceGetCount");

  VisibleGpus answer{.state = count > 0 ? DriverState::ready : DriverState::no_device,
                     .detail = fmt::format("{} shows {}", library_, counted(count, "GPU"))};
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    answer.gpus.push_back(describe_gpu(cuda, ordinal));
  }
  return answer;
}

}  // namespace rankfit
