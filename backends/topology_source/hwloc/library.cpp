#include "backends/topology_source/hwloc/library.hpp"

#include <dlfcn.h>

#include "base/fail.hpp"

namespace rankfit::hwloc {

static_assert(HWLOC_API_VERSION >> 16 == 2, "libhwloc.so.15 is hwloc 2");

void* Library::open() {
  for (const char* name : {"libhwloc.so.15", RANKFIT_HWLOC_LIBDIR "/libhwloc.so.15"}) {
    if (void* handle = ::dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return handle;
  }
  fail(ErrorKind::system, "hwloc 2 is not installed: {}", ::dlerror());
}

Library::Symbol Library::find(const char* name) const {
  void* address = ::dlsym(handle_, name);
  if (address == nullptr) {
    fail(ErrorKind::system, "libhwloc lacks {}; it takes version 2.4 or later", name);
  }
  return {address};
}

}  // namespace rankfit::hwloc
