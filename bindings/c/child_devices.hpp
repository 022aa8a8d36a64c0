#pragma once

#include <functional>
#include <rankfit/sources.hpp>
#include <vector>

namespace rankfit::c {

/// The GPUs that this process sees, under the ordinals that its runtime will give them, without
/// starting a driver here: a process that has run cuInit cannot use CUDA in a forked child. Where
/// files cannot prove the answer, the helper rankfit-gpus in libexec/ asks the driver.
class ChildDevices : public DeviceSource {
 public:
  /// `chosen` are the GPUs of the option "gpus", whose vendor is asked.
  ChildDevices(std::vector<GpuId> chosen, std::function<bool()> interrupted)
      : chosen_(std::move(chosen)), interrupted_(std::move(interrupted)) {}

  [[nodiscard]] VisibleGpus visible_gpus() const override;

 private:
  std::vector<GpuId> chosen_;
  std::function<bool()> interrupted_;
};

}  // namespace rankfit::c
