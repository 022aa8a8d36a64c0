// Compiles only if what rankfit declares of NVML is what nvml.h declares.

#include <nvml.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "backends/topology_source/nvml/nvml_calls.hpp"

namespace rankfit {

using RealCalls = NvmlCalls<nvmlReturn_t, nvmlDevice_t, nvmlPciInfo_t, nvmlEnableState_t,
                            nvmlIntNvLinkDeviceType_t, nvmlGpuFabricInfoV_t>;

/// Deduction fails unless the two signatures are the same.
template <class Signature>
constexpr bool is_call(NvmlCall<Signature> call, Signature* /*declared*/, std::string_view name) {
  return call.name == name;
}
#define RANKFIT_SAME_CALL(call, function) \
  static_assert(is_call(RealCalls::call, function, #function))

RANKFIT_SAME_CALL(init, nvmlInit_v2);
RANKFIT_SAME_CALL(shutdown, nvmlShutdown);
RANKFIT_SAME_CALL(handle, nvmlDeviceGetHandleByPciBusId_v2);
RANKFIT_SAME_CALL(mig_mode, nvmlDeviceGetMigMode);
RANKFIT_SAME_CALL(link_state, nvmlDeviceGetNvLinkState);
RANKFIT_SAME_CALL(link_version, nvmlDeviceGetNvLinkVersion);
RANKFIT_SAME_CALL(remote_address, nvmlDeviceGetNvLinkRemotePciInfo_v2);
RANKFIT_SAME_CALL(remote_type, nvmlDeviceGetNvLinkRemoteDeviceType);
RANKFIT_SAME_CALL(fabric, nvmlDeviceGetGpuFabricInfoV);

static_assert(sizeof(nvmlReturn_t) == sizeof(int) && sizeof(nvmlDevice_t) == sizeof(void*));
static_assert(sizeof(nvmlEnableState_t) == sizeof(unsigned));
static_assert(sizeof(nvmlIntNvLinkDeviceType_t) == sizeof(unsigned));
static_assert(sizeof(nvmlPciInfo_t) == sizeof(NvmlPciInfo));
static_assert(offsetof(nvmlPciInfo_t, domain) == offsetof(NvmlPciInfo, domain));
static_assert(offsetof(nvmlPciInfo_t, bus) == offsetof(NvmlPciInfo, bus));
static_assert(offsetof(nvmlPciInfo_t, device) == offsetof(NvmlPciInfo, device));

static_assert(sizeof(nvmlGpuFabricInfo_v2_t) == sizeof(NvmlFabricInfo));
static_assert(offsetof(nvmlGpuFabricInfo_v2_t, clusterUuid) ==
              offsetof(NvmlFabricInfo, cluster_uuid));
static_assert(offsetof(nvmlGpuFabricInfo_v2_t, status) == offsetof(NvmlFabricInfo, status));
static_assert(offsetof(nvmlGpuFabricInfo_v2_t, cliqueId) == offsetof(NvmlFabricInfo, clique));
static_assert(offsetof(nvmlGpuFabricInfo_v2_t, state) == offsetof(NvmlFabricInfo, state));
static_assert(NvmlFabricInfo().version == nvmlGpuFabricInfo_v2);
static_assert(nvml_fabric_completed == NVML_GPU_FABRIC_STATE_COMPLETED);
static_assert(runtime_success == NVML_SUCCESS && NVML_FEATURE_DISABLED == 0);
static_assert(nvml_switch == NVML_NVLINK_DEVICE_TYPE_SWITCH);
static_assert(nvml_unknown_device == NVML_NVLINK_DEVICE_TYPE_UNKNOWN);
static_assert(nvml_nvlink_1 == NVML_NVLINK_VERSION_1_0);
static_assert(nvml_nvlink_3_1 == NVML_NVLINK_VERSION_3_1);
static_assert(nvml_nvlink_5 == NVML_NVLINK_VERSION_5_0);
static_assert(nvml_most_links >= NVML_NVLINK_MAX_LINKS);
static_assert(nvml_mig_enabled == NVML_DEVICE_MIG_ENABLE);
static_assert(std::ranges::equal(nvml_results,
                                 std::array<int, 5>{
                                     NVML_ERROR_NO_PERMISSION, NVML_ERROR_DRIVER_NOT_LOADED,
                                     NVML_ERROR_GPU_IS_LOST, NVML_ERROR_LIB_RM_VERSION_MISMATCH,
                                     NVML_ERROR_UNKNOWN},
                                 {}, &ResultMeaning::result));

}  // namespace rankfit
