#pragma once

#include <array>
#include <rankfit/sources.hpp>

#include "backends/device_source/runtime_library.hpp"

namespace rankfit {

inline constexpr int cuda_stub_library = 34;

/// cuGetErrorName is of no use here: the stub fails that call too, and leaves the name null.
inline constexpr std::array<ResultMeaning, 9> cuda_results{{
    {1, "an argument is invalid"},
    {2, "out of memory"},
    {3, "not initialised, as in a process forked after CUDA started"},
    {46, "the devices are busy or unavailable"},
    {101, "invalid device; see whether CUDA_VISIBLE_DEVICES names one twice"},
    {802, "the system is not ready; see whether the fabric manager runs"},
    {803, "the library and the kernel module are of different versions"},
    {804, "this GPU does not support the forward-compatibility package"},
    {999, "unknown error"},
}};

/// Asks the CUDA Driver API. That runs cuInit, and creates no context.
class CudaDevices : public DeviceSource {
 public:
  explicit CudaDevices(std::string library = "libcuda.so.1") : library_(std::move(library)) {}

  [[nodiscard]] VisibleGpus visible_gpus() const override;

 private:
  std::string library_;
};

}  // namespace rankfit
