#include "backends/recorder/preload/load_recorder.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <libgen.h>

#include <climits>
#include <cstdlib>
#include <cstring>
#include <span>

#include "backends/recorder/preload/job_warnings.hpp"
#include "backends/recorder/warn.hpp"

namespace rankfit::recorder {
namespace {

/// MPI_MAX_LIBRARY_VERSION_STRING is 8192 at most.
using Release = std::array<char, 16384>;

Release release_of_mpi() {
  void* const get_version = ::dlsym(RTLD_NEXT, "PMPI_Get_library_version");
  Dl_info library{};
  if (::dladdr(get_version, &library) == 0) return {"an unknown MPI"};
  // It gives the name of the MPI behind it, but has other handles.
  if (std::strstr(library.dli_fname, "libmpi_abi") != nullptr) return {"the standard ABI of MPI 5"};
  Release release{};
  int length = 0;
  reinterpret_cast<int (*)(char*, int*)>(get_version)(release.data(), &length);
  release[std::strcspn(release.data(), ",\n")] = '\0';
  std::ranges::replace(release, '\t', ' ');
  return release;
}

/// A recorder links no MPI, so it uses the program's, whatever that library's file is called.
const Handler* handlers_in(const char* folder, const char* file, const char* release) {
  std::array<char, PATH_MAX> path{};
  std::snprintf(path.data(), path.size(), "%s/%s", folder, file);
  void* const library = ::dlopen(path.data(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  auto* const entry = reinterpret_cast<RecorderEntry*>(::dlsym(library, recorder_entry));
  const Handler* const found = entry == nullptr ? nullptr : entry(release);
  if (found == nullptr) ::dlclose(library);
  return found;
}

const Handler* first_that_suits(const char* folder, const char* release) {
  const auto is_recorder = [](const dirent* file) {
    return ::fnmatch(RANKFIT_RECORDER_STEM "*.so", file->d_name, 0) == 0 ? 1 : 0;
  };
  dirent** files = nullptr;
  const int count = ::scandir(folder, &files, is_recorder, ::alphasort);
  const Handler* found = nullptr;
  for (dirent* const file : std::span(files, std::max(count, 0))) {
    if (found == nullptr) found = handlers_in(folder, file->d_name, release);
    std::free(file);
  }
  std::free(static_cast<void*>(files));
  return found;
}

}  // namespace

const Handler* load_recorder() {
  Dl_info self{};
  if (::dladdr(reinterpret_cast<void*>(&load_recorder), &self) == 0) return nullptr;
  std::array<char, PATH_MAX> own_path{};
  std::snprintf(own_path.data(), own_path.size(), "%s", self.dli_fname);
  const char* const folder = ::dirname(own_path.data());
  const Release release = release_of_mpi();
  const Handler* const found = first_that_suits(folder, release.data());
  if (!claim_warnings()) return found;
  expect_finalize(found != nullptr);
  if (found == nullptr) {
    warn(STDERR_FILENO,
         "no traffic is recorded: the program uses %s, and %s has no recorder for that; build "
         "one with the program's MPI, as docs/install.md shows",
         release.data(), folder);
  }
  return found;
}

}  // namespace rankfit::recorder
