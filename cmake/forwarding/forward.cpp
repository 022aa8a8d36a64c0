#include "cmake/forwarding/forward.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstring>

namespace rankfit::forwarding {
namespace {

void* todays_library = nullptr;

/// The program has not started, so there is no caller to take an error.
[[noreturn]] void fail_to_load() {
  constexpr int loader_failure = 127;
  std::fprintf(stderr, "rankfit: error while loading %s: %s\n", RANKFIT_TODAYS_LIBRARY,
               ::dlerror());
  ::_exit(loader_failure);
}

/// It lies beside this library. RTLD_LOCAL keeps its C++ names from an old program.
void* open_todays_library() {
  Dl_info self{};
  ::dladdr(static_cast<const void*>(&todays_library), &self);
  const char* const slash = std::strrchr(self.dli_fname, '/');
  const int folder_size = slash == nullptr ? 0 : static_cast<int>(slash + 1 - self.dli_fname);
  std::array<char, PATH_MAX> path{};
  std::snprintf(path.data(), path.size(), "%.*s%s", folder_size, self.dli_fname,
                RANKFIT_TODAYS_LIBRARY);
  return ::dlopen(path.data(), RTLD_LAZY | RTLD_LOCAL);
}

}  // namespace

void* todays_function(const char* name) noexcept {
  if (todays_library == nullptr) todays_library = open_todays_library();
  void* const function = todays_library == nullptr ? nullptr : ::dlsym(todays_library, name);
  if (function == nullptr) fail_to_load();
  return function;
}

}  // namespace rankfit::forwarding
