#pragma once

#include <array>
#include <rankfit/sources.hpp>

#include "backends/device_source/runtime_library.hpp"
#include "base/environment.hpp"

namespace rankfit {

inline constexpr std::array<ResultMeaning, 6> hip_results{{
    {1, "an argument is invalid"},
    {2, "out of memory"},
    {3, "not initialised"},
    {35, "the kernel driver is too old for this runtime"},
    {101, "invalid device"},
    {999, "unknown error"},
}};

/// The names to try, newest first: on the loader's path, then in ROCm's own folder.
std::vector<std::string> hip_libraries(const Environment& environment);

/// Asks the HIP runtime, which starts it. HIP does not number partitions: it gives each the address
/// of its GPU, with the partition's number as the PCI function in newer releases.
class HipDevices : public DeviceSource {
 public:
  /// It borrows `environment`.
  HipDevices(std::vector<std::string> libraries, const Environment& environment)
      : libraries_(std::move(libraries)), environment_(environment) {}

  [[nodiscard]] VisibleGpus visible_gpus() const override;

 private:
  std::vector<std::string> libraries_;
  const Environment& environment_;
};

}  // namespace rankfit
