#include "backends/device_source/hip/hip_devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "backends/device_source/procfs/visibility.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// HIP's 16 bytes are the hexadecimal digits of ROCr's name, or "XX" for a GPU that has none.
std::string rocr_uuid(const RuntimeUuid& uuid) {
  const auto is_digit = [](unsigned char letter) { return std::isxdigit(letter) != 0; };
  if (!std::ranges::all_of(uuid, is_digit)) return {};
  return "GPU-" + to_lower({uuid.data(), uuid.size()});
}

/// The entry that a visibility list has for a position; without a list, the position itself.
std::string entry_for(std::string_view list, std::optional<int> position) {
  if (!position || *position < 0) return {};
  if (list.empty()) return std::to_string(*position);
  std::vector<std::string_view> entries;
  for (const std::string_view entry : split(list, ',')) {
    if (std::ranges::find(entries, entry) == entries.end()) entries.push_back(entry);
  }
  return *position < std::ssize(entries) ? std::string(entries[*position]) : "";
}

/// What ROCR_VISIBLE_DEVICES calls the GPU, found by going back through the two filters.
std::string rocr_index(const Environment& environment, int ordinal) {
  const std::string_view hip_list =
      lookup(environment, hip_visibility_variable(environment)).value_or("");
  return entry_for(lookup(environment, "ROCR_VISIBLE_DEVICES").value_or(""),
                   parse_integer(entry_for(hip_list, ordinal)));
}

}  // namespace

std::vector<std::string> hip_libraries(const Environment& environment) {
  const std::string_view rocm = lookup(environment, "ROCM_PATH").value_or("");
  return {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so",
          fmt::format("{}/lib/libamdhip64.so", rocm.empty() ? "/opt/rocm" : rocm)};
}

VisibleGpus HipDevices::visible_gpus() const {
  const RuntimeLibrary hip(libraries_, hip_results);
  if (!hip.is_open()) {
    return {.state = DriverState::no_driver, .detail = "no HIP runtime: " + hip.origin()};
  }
  // Any call starts HIP. hipInit is left out, as it calls a machine without GPUs "invalid device".
  const int count = hip.count("hipGetDeviceCount");
  VisibleGpus answer{.state = count > 0 ? DriverState::ready : DriverState::no_device,
                     .detail = fmt::format("{} shows {}", hip.origin(), counted(count, "GPU"))};
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    const int device = hip.device("hipDeviceGet", ordinal);
    const bool has_uuid = hip.has("hipDeviceGetUuid");  // from ROCm 5.2
    answer.gpus.push_back({.id = {hip.pci_address("hipDeviceGetPCIBusId", device)},
                           .vendor = Vendor::amd,
                           .name = hip.text("hipDeviceGetName", device),
                           .uuid = has_uuid ? rocr_uuid(hip.uuid("hipDeviceGetUuid", device)) : "",
                           .runtime_index = rocr_index(environment_, ordinal)});
  }
  return answer;
}

}  // namespace rankfit
