#include "bindings/c/gpu_answer.hpp"

#include <fcntl.h>

#include <cereal/archives/binary.hpp>
#include <rankfit/live_topology.hpp>
#include <sstream>

#include "api/machine/chosen_vendor.hpp"
#include "base/posix/files.hpp"
#include "core/serialization.hpp"

namespace rankfit::c {

int write_gpu_answer(const char* chosen_gpu) try {
  // The reader waits for the pipe to close, so programs that the driver starts must not hold it.
  ::fcntl(GpuAnswer::descriptor, F_SETFD, FD_CLOEXEC);
  GpuAnswer answer;
  try {
    std::vector<GpuId> chosen;
    if (chosen_gpu != nullptr) chosen.push_back(GpuId::parse(chosen_gpu));
    const std::unique_ptr<TopologySource> machine = live_topology();
    answer.visible = ChosenVendorDevices(DeviceDiscovery::driver, *machine, chosen).visible_gpus();
  } catch (const Error& error) {
    answer.failure = error.what();
    answer.native_code = error.native_code();
  }
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(answer);
  write_all(GpuAnswer::descriptor, bytes.view(), "the answer");
  return 0;
} catch (const std::exception&) {
  return 1;
}

}  // namespace rankfit::c
