#include "backends/recorder/preload/mpi_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>

#include "backends/recorder/warn.hpp"

namespace rankfit::recorder {
namespace {

/// Null past the last. Objects are fetched one by one, as dlopen could deadlock inside the walk.
const char* name_of_loaded_object(int index) {
  struct Search {
    int left;
    const char* name = nullptr;
  } search{index};
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* data) {
        auto& [left, name] = *static_cast<Search*>(data);
        if (left-- == 0) name = object->dlpi_name;
        return name == nullptr ? 0 : 1;
      },
      &search);
  return search.name;
}

/// It must be a function that this library does not define.
constexpr const char* sign_of_mpi = "MPI_Comm_rank";

}  // namespace

bool expose_mpi_library() {
  if (::dlsym(RTLD_NEXT, sign_of_mpi) != nullptr) return true;
  for (int index = 1; const char* const name = name_of_loaded_object(index); ++index) {
    void* const object = ::dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (object == nullptr) continue;
    Dl_info mpi{};
    const bool uses_mpi = ::dladdr(::dlsym(object, sign_of_mpi), &mpi) != 0;
    ::dlclose(object);
    if (uses_mpi) return ::dlopen(mpi.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) != nullptr;
  }
  return false;
}

void* next_definition(const char* name) {
  expose_mpi_library();
  if (void* const next = ::dlsym(RTLD_NEXT, name)) return next;
  warn(STDERR_FILENO, "the program calls %s, which none of its libraries has", name);
  std::_Exit(127);
}

}  // namespace rankfit::recorder
