#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace rankfit {

struct FarmSlotRequest {
  std::string farm;  ///< any text that the farm's tasks share with no other farm's
  int slots = 1;
  std::string folder;  ///< for the user's list of taken slots; by default /dev/shm, else /tmp
  std::optional<std::chrono::seconds> timeout;
};

/// Takes the lowest free slot of a farm, and waits while there is none. The slot is this process's
/// until it ends, whatever it executes and whichever descriptors it closes.
int take_farm_slot(const FarmSlotRequest& request);

}  // namespace rankfit
