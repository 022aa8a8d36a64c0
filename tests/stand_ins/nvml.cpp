// A libnvidia-ml.so.1 with only the queries of NVLinks, their fabric and MIG mode. Beside the
// variables of stand_in.hpp:
//   STAND_IN_NVLINKS         entries such as 0-1x2, two links between those of STAND_IN_GPUS; the
//                            far end may also be "switch", "hidden" or "cpu"
//   STAND_IN_MIG_MODE        the index of a GPU that is in MIG mode
//   STAND_IN_NVLINK_VERSION  NVML's number for the links' version; 3 by default
//   STAND_IN_FABRIC          STATE:STATUS:BYTE:CLIQUE for each GPU, where the last entry stands for
//                            the rest; the cluster's UUID is that byte 16 times

#include "tests/stand_ins/stand_in.hpp"

using namespace rankfit::stand_in;
using rankfit::parse_integer;

namespace {

constexpr int invalid_argument = 2;
constexpr int not_supported = 3;
constexpr int not_found = 6;

struct PciInfo {
  std::array<char, 16> legacy_bus_id;
  unsigned domain;
  unsigned bus;
  unsigned device;
  unsigned device_id;
  unsigned subsystem_id;
  std::array<char, 32> bus_id;
};

struct FabricInfo {
  unsigned version;
  Uuid cluster_uuid;
  int status;
  unsigned clique;
  unsigned char state;
  unsigned health_mask;
};

/// A handle points at its GPU's entry.
std::array<char, 64> handles;

/// The far end of each of a GPU's links.
std::vector<std::string> far_ends(const char* handle) {
  const std::string own = std::to_string(handle - handles.data());
  const char* const list = std::getenv("STAND_IN_NVLINKS");
  std::vector<std::string> ends;
  for (const std::string_view entry : rankfit::split(list != nullptr ? list : "", ',')) {
    if (entry.empty()) continue;
    const auto parts = rankfit::split(entry, 'x');
    const auto pair = rankfit::split(parts.at(0), '-');
    if (pair.at(0) != own && pair.at(1) != own) continue;
    ends.insert(ends.end(), parse_integer(parts.at(1)).value_or(0),
                std::string(pair[pair[0] == own ? 1 : 0]));
  }
  return ends;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

RANKFIT_API int nvmlInit_v2() { return start(machine()); }

RANKFIT_API int nvmlShutdown() { return success; }

RANKFIT_API int nvmlDeviceGetHandleByPciBusId_v2(const char* address, char** handle) {
  const std::vector<Device> devices = machine();
  const auto device = std::ranges::find(devices, rankfit::to_lower(address), &Device::address);
  if (device == devices.end()) return not_found;
  *handle = &handles.at(device - devices.begin());
  return success;
}

RANKFIT_API int nvmlDeviceGetMigMode(const char* handle, unsigned* current, unsigned* pending) {
  const char* const index = std::getenv("STAND_IN_MIG_MODE");
  *current = *pending = index != nullptr && parse_integer(index) == handle - handles.data() ? 1 : 0;
  return success;
}

RANKFIT_API int nvmlDeviceGetGpuFabricInfoV(const char* handle, FabricInfo* info) {
  constexpr int version_mismatch = 25;
  const char* const list = std::getenv("STAND_IN_FABRIC");
  if (info->version != 0x02000024) return version_mismatch;
  if (list == nullptr) return not_supported;
  const auto entries = rankfit::split(list, ',');
  const auto parts =
      rankfit::split(entries[std::min(handle - handles.data(), std::ssize(entries) - 1)], ':');
  const auto part = [&](int index) { return parse_integer(parts.at(index)).value_or(0); };
  info->state = part(0);
  info->status = part(1);
  info->cluster_uuid.fill(static_cast<char>(part(2)));
  info->clique = part(3);
  return success;
}

/// As on a card without its bridge, the links after the connected ones exist and are inactive.
RANKFIT_API int nvmlDeviceGetNvLinkState(const char* handle, unsigned link, unsigned* active) {
  constexpr unsigned links = 18;
  *active = link < far_ends(handle).size() ? 1 : 0;
  return link < links ? success : invalid_argument;
}

RANKFIT_API int nvmlDeviceGetNvLinkVersion(const char* /*handle*/, unsigned /*link*/,
                                           unsigned* version) {
  const char* const text = std::getenv("STAND_IN_NVLINK_VERSION");
  *version = parse_integer<unsigned>(text != nullptr ? text : "").value_or(3);
  return success;
}

RANKFIT_API int nvmlDeviceGetNvLinkRemoteDeviceType(const char* handle, unsigned link,
                                                    unsigned* type) {
  const std::string end = far_ends(handle).at(link);
  *type = end == "cpu" ? 1 : 0;
  if (end == "switch") *type = 2;
  if (end == "hidden") *type = 0xff;
  return success;
}

RANKFIT_API int nvmlDeviceGetNvLinkRemotePciInfo_v2(const char* handle, unsigned link,
                                                    PciInfo* info) {
  const auto peer = parse_integer(far_ends(handle).at(link));
  if (!peer) return not_supported;
  const std::string address = machine().at(*peer).address;
  const auto field = [&](int start, int size) {
    return parse_integer<unsigned>(address.substr(start, size), 16).value_or(0);
  };
  *info = {.domain = field(0, 4), .bus = field(5, 2), .device = field(8, 2)};
  std::snprintf(info->bus_id.data(), info->bus_id.size(), "0000%.12s", address.c_str());
  return success;
}
}
// NOLINTEND(readability-identifier-naming)
