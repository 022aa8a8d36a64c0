#include "backends/device_source/live/gpu_answer.hpp"

#include <fcntl.h>

#include <cereal/archives/binary.hpp>
#include <rankfit/live_devices.hpp>
#include <sstream>

#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "core/serialization.hpp"

namespace rankfit {

int write_gpu_answer(const char* vendor_number) try {
  // The reader waits for the pipe to close, so programs that the driver starts must not hold it.
  ::fcntl(GpuAnswer::descriptor, F_SETFD, FD_CLOEXEC);
  GpuAnswer answer;
  try {
    std::optional<Vendor> vendor;
    if (vendor_number != nullptr)
      vendor = static_cast<Vendor>(parse_integer(vendor_number).value_or(0));
    answer.visible = live_devices(DeviceDiscovery::driver, vendor)->visible_gpus();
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

}  // namespace rankfit
