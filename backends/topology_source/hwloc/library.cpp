#include "backends/topology_source/hwloc/library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "base/fail.hpp"

namespace rankfit::hwloc {

static_assert(HWLOC_API_VERSION >> 16 == 2, "libhwloc.so.15 is hwloc 2");

void* Library::open(const std::string& path) {
  for (const char* name :
       {path.empty() ? "libhwloc.so.15" : path.c_str(), RANKFIT_HWLOC_LIBDIR "/libhwloc.so.15"}) {
    if (void* handle = ::dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return handle;
  }
  fail(ErrorKind::system, "hwloc 2 is not installed: {}", ::dlerror());
}

std::string Library::path() const {
  link_map* object = nullptr;
  return ::dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&object)) == 0 ? object->l_name : "";
}

Library::Symbol Library::find(const char* name) const {
  void* address = ::dlsym(handle_, name);
  if (address == nullptr) {
    fail(ErrorKind::system, "libhwloc lacks {}; version 2.4 or later is needed", name);
  }
  return {address};
}

}  // namespace rankfit::hwloc
