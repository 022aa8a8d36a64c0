#include "backends/process/loaded_openmp.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <memory>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "core/audit/finding_table.hpp"

namespace rankfit {
namespace {

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Wheels rename the copies that they bundle, as in libgomp-a34b3233.so.1.
std::vector<std::string> loaded_runtime_paths() {
  std::vector<std::string> paths;
  const auto collect = [](dl_phdr_info* library, std::size_t, void* found) {
    const std::string_view name = file_name_of(library->dlpi_name);
    for (const std::string_view stem : {"libgomp", "libomp", "libiomp5", "libnvomp"}) {
      if (name.starts_with(stem) && name.find_first_of(".-") == stem.size()) {
        static_cast<std::vector<std::string>*>(found)->emplace_back(library->dlpi_name);
      }
    }
    return 0;
  };
  ::dl_iterate_phdr(collect, &paths);
  return paths;
}

class LoadedRuntime {
 public:
  explicit LoadedRuntime(const std::string& path)
      : library_(::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD), ::dlclose) {}

  /// The answer to one of OpenMP's queries, or 0 if the runtime lacks it.
  [[nodiscard]] int ask(const char* query) const {
    auto* const function = reinterpret_cast<int (*)()>(find(query));
    return function != nullptr ? function() : 0;
  }

  /// LLVM's and Intel's runtimes keep the mask that they started with. They give it to each new
  /// thread of theirs, and restore it in a forked child.
  [[nodiscard]] bool remembers_mask() const { return find("kmp_get_affinity") != nullptr; }

  [[nodiscard]] bool is_global() const {
    return find("omp_get_max_threads") == ::dlsym(RTLD_DEFAULT, "omp_get_max_threads");
  }

 private:
  [[nodiscard]] void* find(const char* name) const {
    return library_ ? ::dlsym(library_.get(), name) : nullptr;
  }

  std::unique_ptr<void, int (*)(void*)> library_;
};

/// A runtime that is loaded but idle starts when it is asked, with the new mask, and so passes.
std::string what_escapes(const LoadedRuntime& runtime, const CpuSet& before, const CpuSet& own) {
  const int cpus = runtime.ask("omp_get_num_procs");
  const bool has_old_mask = cpus > own.size() || (cpus == before.size() && !own.includes(before));
  if (runtime.remembers_mask() && has_old_mask) {
    return fmt::format(
        "the threads that it starts from now on, and forked processes such as DataLoader workers, "
        "will return to the {} that it started with",
        counted(cpus, "CPU"));
  }
  if (runtime.is_global()) return "";  // apply() has judged its places and its threads.
  if (runtime.ask("omp_get_proc_bind") != 0 && !own.includes(before)) {
    return "it will bind its threads to the places that it chose then";
  }
  const int threads = runtime.ask("omp_get_max_threads");
  if (threads <= own.size()) return "";
  return fmt::format("it will still run {} threads on {}", threads, counted(own.size(), "CPU"));
}

}  // namespace

std::optional<Finding> openmp_escape(const CpuSet& before, const CpuSet& own, int rank) {
  for (const std::string& path : loaded_runtime_paths()) {
    const std::string escape = what_escapes(LoadedRuntime(path), before, own);
    if (escape.empty()) continue;
    return finding_for(
        "openmp-started", {rank},
        fmt::format("the OpenMP runtime {} started before the binding, so {}; apply the "
                    "placement before importing or calling what uses OpenMP",
                    printable(file_name_of(path)), escape));
  }
  return std::nullopt;
}

}  // namespace rankfit
