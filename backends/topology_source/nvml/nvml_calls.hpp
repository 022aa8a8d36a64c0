#pragma once

// What rankfit declares of nvml.h, so that no toolkit is needed to build it.

#include <array>

#include "backends/device_source/runtime_library.hpp"

namespace rankfit {

inline constexpr std::array<ResultMeaning, 5> nvml_results{{
    {4, "no permission"},
    {9, "the driver is not loaded"},
    {15, "a GPU has fallen off the bus"},
    {18, "the library and the kernel module are of different versions"},
    {999, "unknown error"},
}};

// Of nvmlIntNvLinkDeviceType_t.
inline constexpr unsigned nvml_switch = 2;
inline constexpr unsigned nvml_unknown_device = 0xff;

// Of nvmlNvlinkVersion_t.
inline constexpr unsigned nvml_nvlink_1 = 1;
inline constexpr unsigned nvml_nvlink_3_1 = 5;
inline constexpr unsigned nvml_nvlink_5 = 7;

inline constexpr unsigned nvml_most_links = 36;
inline constexpr unsigned nvml_mig_enabled = 1;

/// nvmlPciInfo_t.
struct NvmlPciInfo {
  std::array<char, 16> legacy_bus_id;
  unsigned domain;
  unsigned bus;
  unsigned device;
  unsigned device_id;
  unsigned subsystem_id;
  std::array<char, 32> bus_id;
};

inline constexpr unsigned char nvml_fabric_completed = 3;

/// nvmlGpuFabricInfo_v2_t, which every driver that has the call accepts.
struct NvmlFabricInfo {
  unsigned version = 2U << 24 | sizeof(NvmlFabricInfo);
  RuntimeUuid cluster_uuid{};
  int status = 0;
  unsigned clique = 0;
  unsigned char state = 0;
  unsigned health_mask = 0;
};

template <class Signature>
struct NvmlCall {
  const char* name;
};

/// With nvml.h's own types as parameters, these have the signatures that it declares.
template <class Result = int, class Device = struct NvmlHandle*, class PciInfo = NvmlPciInfo,
          class State = unsigned, class DeviceType = unsigned, class FabricInfo = NvmlFabricInfo>
struct NvmlCalls {
  static constexpr NvmlCall<Result()> init{"nvmlInit_v2"};
  static constexpr NvmlCall<Result()> shutdown{"nvmlShutdown"};
  static constexpr NvmlCall<Result(const char*, Device*)> handle{
      "nvmlDeviceGetHandleByPciBusId_v2"};
  static constexpr NvmlCall<Result(Device, unsigned*, unsigned*)> mig_mode{"nvmlDeviceGetMigMode"};
  static constexpr NvmlCall<Result(Device, unsigned, State*)> link_state{
      "nvmlDeviceGetNvLinkState"};
  static constexpr NvmlCall<Result(Device, unsigned, unsigned*)> link_version{
      "nvmlDeviceGetNvLinkVersion"};
  static constexpr NvmlCall<Result(Device, unsigned, PciInfo*)> remote_address{
      "nvmlDeviceGetNvLinkRemotePciInfo_v2"};
  static constexpr NvmlCall<Result(Device, unsigned, DeviceType*)> remote_type{
      "nvmlDeviceGetNvLinkRemoteDeviceType"};
  static constexpr NvmlCall<Result(Device, FabricInfo*)> fabric{"nvmlDeviceGetGpuFabricInfoV"};
};

}  // namespace rankfit
