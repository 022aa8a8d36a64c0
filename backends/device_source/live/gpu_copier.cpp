#include "backends/device_source/live/gpu_copier.hpp"

#include <cstring>

#include "backends/device_source/cuda/cuda_devices.hpp"
#include "backends/device_source/hip/hip_devices.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"

namespace rankfit {

struct GpuCopier::Names {
  const char* get_memory;
  const char* allocate;
  const char* allocate_on_host;
  const char* to_gpu;
  const char* from_gpu;
  const char* free;
  const char* free_on_host;

  static const Names& of(Vendor vendor) {
    static constexpr Names cuda{"cuMemGetInfo_v2", "cuMemAlloc_v2",   "cuMemHostAlloc",
                                "cuMemcpyHtoD_v2", "cuMemcpyDtoH_v2", "cuMemFree_v2",
                                "cuMemFreeHost"};
    static constexpr Names hip{"hipMemGetInfo", "hipMalloc", "hipHostMalloc", "hipMemcpyHtoD",
                               "hipMemcpyDtoH", "hipFree",   "hipHostFree"};
    if (vendor == Vendor::intel) fail(ErrorKind::device, "rankfit cannot copy to Intel's GPUs");
    return vendor == Vendor::nvidia ? cuda : hip;
  }
};

GpuCopier::GpuCopier(Vendor vendor, int ordinal, std::size_t bytes)
    : is_cuda_(vendor == Vendor::nvidia),
      names_(Names::of(vendor)),
      library_(is_cuda_ ? RuntimeLibrary(std::vector<std::string>{"libcuda.so.1"}, cuda_results)
                        : RuntimeLibrary(hip_libraries(process_environment()), hip_results)),
      ordinal_(ordinal),
      bytes_(bytes) {
  if (!library_.is_open()) fail(ErrorKind::device, "{}", library_.origin());
  if (is_cuda_) {
    call<RuntimeCalls<>::Init>("cuInit", 0U);
    call<CopyCalls<>::RetainContext>("cuDevicePrimaryCtxRetain", &context_,
                                     library_.device("cuDeviceGet", ordinal));
  }
  make_current();
  allocate();
}

GpuCopier::~GpuCopier() {
  try {
    make_current();
    call<CopyCalls<>::Free>(names_.free, on_gpu_);
    call<CopyCalls<>::FreeOnHost>(names_.free_on_host, on_host_);
  } catch (const Error&) {
    return;  // The process is about to end, which frees them too.
  }
}

void GpuCopier::make_current() const {
  if (is_cuda_) return call<CopyCalls<>::SetContext>("cuCtxSetCurrent", context_);
  call<CopyCalls<>::SetDevice>("hipSetDevice", ordinal_);
}

void GpuCopier::allocate() {
  std::size_t free = 0;
  std::size_t total = 0;
  call<CopyCalls<>::GetMemory>(names_.get_memory, &free, &total);
  // Copies would slow that program down, and might take memory that it is about to need.
  if (free < total / 2) fail(ErrorKind::device, "other programs hold most of the GPU's memory");
  call<CopyCalls<>::Allocate>(names_.allocate, &on_gpu_, bytes_);
  call<CopyCalls<>::AllocateOnHost>(names_.allocate_on_host, &on_host_, bytes_,
                                    is_cuda_ ? 0U : hip_follow_memory_policy);
  std::memset(on_host_, 1, bytes_);
}

void GpuCopier::copy(bool to_gpu) const {
  make_current();
  if (to_gpu) return call<CopyCalls<>::CopyToGpu>(names_.to_gpu, on_gpu_, on_host_, bytes_);
  call<CopyCalls<>::CopyFromGpu>(names_.from_gpu, on_host_, on_gpu_, bytes_);
}

}  // namespace rankfit
