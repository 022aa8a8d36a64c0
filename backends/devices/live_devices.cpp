#include <rankfit/live_devices.hpp>

#include "backends/cuda/cuda_devices.hpp"
#include "backends/files/process_environment.hpp"
#include "backends/hip/hip_devices.hpp"

namespace rankfit {
namespace {

class LiveDevices : public DeviceSource {
 public:
  [[nodiscard]] VisibleGpus visible_gpus() const override {
    VisibleGpus cuda = CudaDevices().visible_gpus();
    if (cuda.state == DriverState::ready) return cuda;
    const Environment environment = process_environment();
    VisibleGpus hip = HipDevices(hip_libraries(environment), environment).visible_gpus();
    if (hip.state == DriverState::ready) return hip;
    return {.state = std::max(cuda.state, hip.state), .detail = cuda.detail + "; " + hip.detail};
  }
};

}  // namespace

std::unique_ptr<DeviceSource> live_devices(DeviceDiscovery, std::optional<Vendor>) {
  return std::make_unique<LiveDevices>();
}

}  // namespace rankfit
