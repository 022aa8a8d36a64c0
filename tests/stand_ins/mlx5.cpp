// Both libibverbs and libmlx5, with only the calls that find a Data Direct function.
//   STAND_IN_DATA_DIRECT  entries such as mlx5_0=0009:03:00.0, or mlx5_1= for a NIC without one

#include <rankfit/export.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"

namespace {

struct VerbsDevice {
  std::string name;
  std::string function;
};

std::vector<VerbsDevice> verbs_devices;

}  // namespace

extern "C" {

RANKFIT_API VerbsDevice** ibv_get_device_list(int* count) {
  verbs_devices.clear();
  const char* const entries = std::getenv("STAND_IN_DATA_DIRECT");
  if (entries == nullptr) return nullptr;
  for (const std::string_view entry : rankfit::split(entries, ',')) {
    const auto parts = rankfit::split(entry, '=');
    verbs_devices.push_back({std::string(parts.at(0)), std::string(parts.at(1))});
  }
  *count = static_cast<int>(verbs_devices.size());
  auto** const list = new VerbsDevice*[verbs_devices.size() + 1]();
  for (int index = 0; index < *count; ++index) list[index] = &verbs_devices[index];
  return list;
}

RANKFIT_API void ibv_free_device_list(VerbsDevice** list) { delete[] list; }

RANKFIT_API const char* ibv_get_device_name(VerbsDevice* device) { return device->name.c_str(); }

RANKFIT_API VerbsDevice* ibv_open_device(VerbsDevice* device) { return new VerbsDevice(*device); }

RANKFIT_API int ibv_close_device(VerbsDevice* context) {
  delete context;
  return 0;
}

RANKFIT_API bool mlx5dv_is_supported(VerbsDevice* device) {
  return device->name.starts_with("mlx5");
}

RANKFIT_API int mlx5dv_get_data_direct_sysfs_path(VerbsDevice* context, char* buffer,
                                                  std::size_t size) {
  if (context->function.empty()) return ENODEV;
  std::snprintf(buffer, size, "/devices/pci0000:00/0000:00:00.0/%s", context->function.c_str());
  return 0;
}
}
