// A libcuda.so.1 that has only the device queries and copies. A partition is a MIG instance.

#include "tests/stand_ins/copies.hpp"

using namespace rankfit::stand_in;

namespace {

std::vector<Device> visible() {
  std::vector<Device> devices = machine();
  for (Device& device : devices) {
    std::string text = device.digits(device.partition) + device.digits(device.partition);
    for (const int dash : {8, 13, 18, 23}) text.insert(dash, "-");
    device.uuid = (device.partition ? "MIG-" : "GPU-") + text;
  }
  return named_by(std::getenv("CUDA_VISIBLE_DEVICES"), devices);
}

void fill(Uuid& uuid, const std::string& digits) {
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    uuid[i] = static_cast<char>(*rankfit::parse_integer(digits.substr(i * 2 % 16, 2), 16));
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

RANKFIT_API int cuInit(unsigned) { return start(visible()); }

RANKFIT_API int cuDeviceGetCount(int* count) {
  *count = static_cast<int>(visible().size());
  return success;
}

RANKFIT_API int cuDeviceGet(int* handle, int ordinal) {
  return about(visible(), ordinal, [&](const Device&) { *handle = ordinal; });
}

RANKFIT_API int cuDeviceGetName(char* name, int length, int handle) {
  return about(visible(), handle, [&](const Device& device) {
    std::snprintf(name, length, "Stand-in GPU%s", device.partition ? " MIG 1g.5gb" : "");
  });
}

RANKFIT_API int cuDeviceGetPCIBusId(char* text, int length, int handle) {
  return about(visible(), handle, [&](Device device) {
    std::ranges::transform(device.address, device.address.begin(), ::toupper);
    std::snprintf(text, length, "%s", device.address.c_str());
  });
}

RANKFIT_API int cuDeviceGetUuid(Uuid* uuid, int handle) {
  return about(visible(), handle,
               [&](const Device& device) { fill(*uuid, device.digits(std::nullopt)); });
}

RANKFIT_API int cuDeviceGetUuid_v2(Uuid* uuid, int handle) {
  return about(visible(), handle,
               [&](const Device& device) { fill(*uuid, device.digits(device.partition)); });
}

/// A context points at its ordinal's entry.
static std::array<char, 64> contexts;

RANKFIT_API int cuDevicePrimaryCtxRetain(char** context, int handle) {
  *context = &contexts.at(handle);
  return Copies::use(visible().at(handle));
}

RANKFIT_API int cuCtxSetCurrent(const char* context) {
  return Copies::use(visible().at(context - contexts.data()));
}

RANKFIT_API int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  return Copies::get_memory(free, total);
}

RANKFIT_API int cuMemAlloc_v2(unsigned long long* address, std::size_t) {
  *address = 1;
  return success;
}

RANKFIT_API int cuMemHostAlloc(void** address, std::size_t bytes, unsigned) {
  return copies.allocate_on_host(address, bytes);
}

RANKFIT_API int cuMemcpyHtoD_v2(unsigned long long, const void* from, std::size_t bytes) {
  return copies.copy(from, bytes);
}

RANKFIT_API int cuMemcpyDtoH_v2(void* to, unsigned long long, std::size_t bytes) {
  return copies.copy(to, bytes);
}

RANKFIT_API int cuMemFree_v2(unsigned long long) { return success; }

RANKFIT_API int cuMemFreeHost(void* address) {
  std::free(address);
  return success;
}
}
// NOLINTEND(readability-identifier-naming)
