#pragma once

// What the stand-in drivers share. They are set up through the environment:
//   STAND_IN_GPUS     PCI addresses in the driver's own order, with "/k" for a partition
//   STAND_IN_FAILURE  the error code that starting the driver gives
//   STAND_IN_LOG      a file that gains a line each time the driver is started
//   STAND_IN_HANG     if it is set, starting the driver never returns
// They use none of rankfit's code for the visibility variables, so that each checks the other.

#include <rankfit/export.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace rankfit::stand_in {

constexpr int success = 0;
constexpr int no_device = 100;
constexpr int invalid_device = 101;

using Uuid = std::array<char, 16>;

struct Device {
  std::string address;
  std::optional<int> partition;
  std::string uuid;  ///< as a visibility variable spells it

  /// 16 hexadecimal digits that depend on nothing but the address, and on `part`.
  [[nodiscard]] std::string digits(std::optional<int> part) const {
    std::array<char, 17> text{};
    const std::string id = to_lower(address) + (part ? std::to_string(*part) : "");
    std::snprintf(text.data(), text.size(), "%016zx", std::hash<std::string>{}(id));
    return text.data();
  }
};

inline std::vector<Device> machine() {
  std::vector<Device> devices;
  const char* const list = std::getenv("STAND_IN_GPUS");
  for (const std::string_view id : split(list != nullptr ? list : "", ',')) {
    if (id.empty()) continue;
    const auto parts = split(id, '/');
    devices.push_back(
        {std::string(parts[0]), parts.size() > 1 ? parse_integer(parts[1]) : std::nullopt});
  }
  return devices;
}

/// The devices that `list` names by index or by the start of a UUID, up to the first bad entry.
inline std::vector<Device> named_by(const char* list, const std::vector<Device>& devices) {
  if (list == nullptr) return devices;
  std::vector<Device> named;
  for (const std::string_view entry : split(list, ',')) {
    const auto matches = [&](const Device& device) { return device.uuid.starts_with(entry); };
    if (const auto index = parse_integer<std::size_t>(entry); index && *index < devices.size()) {
      named.push_back(devices[*index]);
    } else if (!entry.empty() && std::ranges::count_if(devices, matches) == 1) {
      named.push_back(*std::ranges::find_if(devices, matches));
    } else {
      break;
    }
  }
  return named;
}

inline int start(const std::vector<Device>& visible) {
  if (const char* const path = std::getenv("STAND_IN_LOG")) {
    if (std::FILE* const log = std::fopen(path, "a")) {
      std::fputs("started\n", log);
      std::fclose(log);
    }
  }
  while (std::getenv("STAND_IN_HANG") != nullptr) ::pause();
  const char* const failure = std::getenv("STAND_IN_FAILURE");
  const int code = parse_integer(failure != nullptr ? failure : "").value_or(success);
  return code == success && visible.empty() ? no_device : code;
}

/// Runs `answer` on one of the visible devices.
template <class Answer>
int about(const std::vector<Device>& visible, int ordinal, Answer answer) {
  if (ordinal < 0 || ordinal >= std::ssize(visible)) return invalid_device;
  answer(visible[ordinal]);
  return success;
}

}  // namespace rankfit::stand_in
