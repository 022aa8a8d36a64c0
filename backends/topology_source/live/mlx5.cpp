#include "backends/topology_source/live/mlx5.hpp"

#include <array>
#include <tuple>

#include "backends/device_source/runtime_library.hpp"

namespace rankfit {

sysfs::DataDirectPairs ask_mlx5_for_data_direct(const std::string& verbs_library,
                                                const std::string& mlx5_library) {
  constexpr const char* get_path = "mlx5dv_get_data_direct_sysfs_path";
  const RuntimeLibrary verbs({&verbs_library, 1}, {});
  const RuntimeLibrary mlx5({&mlx5_library, 1}, {});
  if (!verbs.is_open() || !mlx5.is_open() || !mlx5.has(get_path)) return {};

  int count = 0;
  void** const devices = verbs.result_of<void**(int*)>("ibv_get_device_list", &count);
  if (devices == nullptr) return {};
  sysfs::DataDirectPairs pairs;
  for (void* const device : std::span(devices, count)) {
    if (!mlx5.result_of<bool(void*)>("mlx5dv_is_supported", device)) continue;
    void* const context = verbs.result_of<void*(void*)>("ibv_open_device", device);
    if (context == nullptr) continue;
    std::array<char, 4096> buffer{};
    const int result = mlx5.result_of<int(void*, char*, std::size_t)>(
        get_path, context, buffer.data(), buffer.size() - 1);
    std::ignore = verbs.result_of<int(void*)>("ibv_close_device", context);
    const std::string_view path = buffer.data();
    const auto address = PciAddress::try_parse(path.substr(path.rfind('/') + 1));
    if (result == 0 && address)
      pairs[verbs.result_of<const char*(void*)>("ibv_get_device_name", device)] = *address;
  }
  verbs.result_of<void(void**)>("ibv_free_device_list", devices);
  return pairs;
}

}  // namespace rankfit
