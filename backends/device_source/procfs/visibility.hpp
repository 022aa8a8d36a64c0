#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.hpp"

// Each vendor's visibility variable, read as its runtime reads it. `uuids` has an entry for each
// GPU that the runtime would otherwise show, in its order. The results index that list, by ordinal.
namespace rankfit {

struct CudaSelection {
  std::vector<int> gpus;
  bool by_index = false;  ///< it then depends on the driver's order of the GPUs
};

/// CUDA_VISIBLE_DEVICES. Nothing where only the driver knows: for MIG instances, and for a list
/// that mixes indexes with UUIDs.
std::optional<CudaSelection> cuda_selection(std::string_view list,
                                            std::span<const std::string> uuids);

/// ROCR_VISIBLE_DEVICES.
std::vector<int> rocr_selection(std::string_view list, std::span<const std::string> uuids);

/// The variable that HIP reads: its own, or CUDA's where its own is unset or empty.
inline const char* hip_visibility_variable(const Environment& environment) {
  constexpr const char* own = "HIP_VISIBLE_DEVICES";
  return lookup(environment, own).value_or("").empty() ? "CUDA_VISIBLE_DEVICES" : own;
}

/// HIP_VISIBLE_DEVICES, over the GPUs that ROCr's variable left.
std::vector<int> hip_selection(std::string_view list, std::span<const std::string> uuids);

struct IntelTile {
  int card = 0;
  int tile = 0;
};

/// ZE_AFFINITY_MASK over `tiles`, which are in order. It filters them, and never reorders them.
std::vector<int> level_zero_selection(std::string_view mask, std::span<const IntelTile> tiles,
                                      bool composite);

}  // namespace rankfit
