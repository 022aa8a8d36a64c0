// Compiles only if what the CUDA adapter declares is what cuda.h declares.

#include <cuda.h>

#include <algorithm>
#include <type_traits>

#include "backends/device_source/cuda/cuda_devices.hpp"

namespace rankfit {

using CudaCalls = RuntimeCalls<CUresult, CUuuid>;

static_assert(sizeof(CUresult) == sizeof(int) && sizeof(CUuuid) == sizeof(RuntimeUuid));
static_assert(std::is_same_v<decltype(cuInit), CudaCalls::Init>);
static_assert(std::is_same_v<decltype(cuDeviceGetCount), CudaCalls::GetCount>);
static_assert(std::is_same_v<decltype(cuDeviceGet), CudaCalls::GetDevice>);
static_assert(std::is_same_v<decltype(cuDeviceGetName), CudaCalls::GetText>);
static_assert(std::is_same_v<decltype(cuDeviceGetPCIBusId), CudaCalls::GetText>);
static_assert(std::is_same_v<decltype(cuDeviceGetUuid), CudaCalls::GetUuid>);
static_assert(std::is_same_v<decltype(cuDeviceGetUuid_v2), CudaCalls::GetUuid>);

using CudaCopies = CopyCalls<CUresult, CUdeviceptr, CUcontext>;
static_assert(std::is_same_v<CUdeviceptr, unsigned long long>);
static_assert(std::is_same_v<decltype(cuDevicePrimaryCtxRetain), CudaCopies::RetainContext>);
static_assert(std::is_same_v<decltype(cuCtxSetCurrent), CudaCopies::SetContext>);
static_assert(std::is_same_v<decltype(cuMemGetInfo_v2), CudaCopies::GetMemory>);
static_assert(std::is_same_v<decltype(cuMemAlloc_v2), CudaCopies::Allocate>);
static_assert(std::is_same_v<decltype(cuMemHostAlloc), CudaCopies::AllocateOnHost>);
static_assert(std::is_same_v<decltype(cuMemcpyHtoD_v2), CudaCopies::CopyToGpu>);
static_assert(std::is_same_v<decltype(cuMemcpyDtoH_v2), CudaCopies::CopyFromGpu>);
static_assert(std::is_same_v<decltype(cuMemFree_v2), CudaCopies::Free>);
static_assert(std::is_same_v<decltype(cuMemFreeHost), CudaCopies::FreeOnHost>);

static_assert(runtime_success == CUDA_SUCCESS);
static_assert(runtime_no_device == CUDA_ERROR_NO_DEVICE);
static_assert(cuda_stub_library == CUDA_ERROR_STUB_LIBRARY);
static_assert(std::ranges::equal(cuda_results,
                                 std::array<int, 9>{
                                     CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY,
                                     CUDA_ERROR_NOT_INITIALIZED, CUDA_ERROR_DEVICE_UNAVAILABLE,
                                     CUDA_ERROR_INVALID_DEVICE, CUDA_ERROR_SYSTEM_NOT_READY,
                                     CUDA_ERROR_SYSTEM_DRIVER_MISMATCH,
                                     CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, CUDA_ERROR_UNKNOWN},
                                 {}, &ResultMeaning::result));

}  // namespace rankfit
