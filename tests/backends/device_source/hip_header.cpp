// Compiles only if what the HIP adapter declares is what HIP's header declares.

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <type_traits>

#include "backends/device_source/hip/hip_devices.hpp"

namespace rankfit {

using HipCalls = RuntimeCalls<hipError_t, hipUUID>;

static_assert(sizeof(hipError_t) == sizeof(int) && sizeof(hipUUID) == sizeof(RuntimeUuid));
static_assert(std::is_same_v<decltype(hipGetDeviceCount), HipCalls::GetCount>);
static_assert(std::is_same_v<decltype(hipDeviceGet), HipCalls::GetDevice>);
static_assert(std::is_same_v<decltype(hipDeviceGetName), HipCalls::GetText>);
static_assert(std::is_same_v<decltype(hipDeviceGetPCIBusId), HipCalls::GetText>);
static_assert(std::is_same_v<decltype(hipDeviceGetUuid), HipCalls::GetUuid>);

// Some of these have overloads, and the source of hipMemcpyHtoD became const in later releases.
using HipCopies = CopyCalls<hipError_t, hipDeviceptr_t>;
static_assert(sizeof(hipDeviceptr_t) == sizeof(unsigned long long));
static_assert(std::is_same_v<decltype(hipSetDevice), HipCopies::SetDevice>);
static_assert(std::is_same_v<decltype(hipMemGetInfo), HipCopies::GetMemory>);
static_assert(sizeof(static_cast<HipCopies::Allocate*>(hipMalloc)) > 0);
static_assert(sizeof(static_cast<HipCopies::AllocateOnHost*>(hipHostMalloc)) > 0);
static_assert(std::is_convertible_v<decltype(&hipMemcpyHtoD), HipCopies::CopyToGpu*> ||
              std::is_convertible_v<decltype(&hipMemcpyHtoD),
                                    CopyCalls<hipError_t, void*, void*, void*>::CopyToGpu*>);
static_assert(std::is_same_v<decltype(hipMemcpyDtoH), HipCopies::CopyFromGpu>);
static_assert(std::is_same_v<decltype(hipFree), HipCopies::Free>);
static_assert(std::is_same_v<decltype(hipHostFree), HipCopies::FreeOnHost>);
static_assert(hip_follow_memory_policy == hipHostMallocNumaUser);

static_assert(runtime_success == hipSuccess);
static_assert(runtime_no_device == hipErrorNoDevice);
static_assert(std::ranges::equal(hip_results,
                                 std::array<int, 6>{hipErrorInvalidValue, hipErrorOutOfMemory,
                                                    hipErrorNotInitialized,
                                                    hipErrorInsufficientDriver,
                                                    hipErrorInvalidDevice, hipErrorUnknown},
                                 {}, &ResultMeaning::result));

}  // namespace rankfit
