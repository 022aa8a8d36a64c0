// A libamdhip64 that has only the device queries and copies. As in CPX mode, partitions share their
// GPU's UUID and have their number as the PCI function.

#include "tests/stand_ins/copies.hpp"

using namespace rankfit::stand_in;

namespace {

std::vector<Device> visible() {
  std::vector<Device> devices = machine();
  for (Device& device : devices) device.uuid = "GPU-" + device.digits(std::nullopt);
  devices = named_by(std::getenv("ROCR_VISIBLE_DEVICES"), devices);
  for (const char* const name : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    const char* const list = std::getenv(name);
    if (list != nullptr && *list != '\0') return named_by(list, devices);
  }
  return devices;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

RANKFIT_API int hipGetDeviceCount(int* count) {
  *count = static_cast<int>(visible().size());
  return start(visible());
}

RANKFIT_API int hipDeviceGet(int* handle, int ordinal) {
  return about(visible(), ordinal, [&](const Device&) { *handle = ordinal; });
}

RANKFIT_API int hipDeviceGetName(char* name, int length, int handle) {
  return about(visible(), handle,
               [&](const Device&) { std::snprintf(name, length, "Stand-in GPU"); });
}

RANKFIT_API int hipDeviceGetPCIBusId(char* text, int length, int handle) {
  return about(visible(), handle, [&](Device device) {
    if (device.partition) device.address.back() = static_cast<char>('0' + *device.partition);
    std::snprintf(text, length, "%s", device.address.c_str());
  });
}

RANKFIT_API int hipDeviceGetUuid(Uuid* uuid, int handle) {
  return about(visible(), handle,
               [&](const Device& device) { device.uuid.copy(uuid->data(), uuid->size(), 4); });
}

RANKFIT_API int hipSetDevice(int ordinal) { return Copies::use(visible().at(ordinal)); }

RANKFIT_API int hipMemGetInfo(std::size_t* free, std::size_t* total) {
  return Copies::get_memory(free, total);
}

RANKFIT_API int hipMalloc(void** address, std::size_t) {
  *address = &copies;
  return success;
}

RANKFIT_API int hipHostMalloc(void** address, std::size_t bytes, unsigned) {
  return copies.allocate_on_host(address, bytes);
}

RANKFIT_API int hipMemcpyHtoD(void*, const void* from, std::size_t bytes) {
  return copies.copy(from, bytes);
}

RANKFIT_API int hipMemcpyDtoH(void* to, void*, std::size_t bytes) { return copies.copy(to, bytes); }

RANKFIT_API int hipFree(void*) { return success; }

RANKFIT_API int hipHostFree(void* address) {
  std::free(address);
  return success;
}
}
// NOLINTEND(readability-identifier-naming)
