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

static_assert(runtime_success == hipSuccess);
static_assert(runtime_no_device == hipErrorNoDevice);
static_assert(std::ranges::equal(hip_results,
                                 std::array<int, 6>{hipErrorInvalidValue, hipErrorOutOfMemory,
                                                    hipErrorNotInitialized,
                                                    hipErrorInsufficientDriver,
                                                    hipErrorInvalidDevice, hipErrorUnknown},
                                 {}, &ResultMeaning::result));

}  // namespace rankfit
