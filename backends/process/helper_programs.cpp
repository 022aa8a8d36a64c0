#include "backends/process/helper_programs.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <filesystem>

namespace rankfit {
namespace {

/// The folder of the shared library or the program that holds this code.
std::filesystem::path own_binary_folder() {
  static const char in_this_binary = 0;
  Dl_info symbol{};
  link_map* object = nullptr;
  ::dladdr1(&in_this_binary, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool shared = object != nullptr && object->l_name[0] != '\0';
  std::error_code unknown;
  return std::filesystem::canonical(shared ? object->l_name : "/proc/self/exe", unknown)
      .parent_path();
}

}  // namespace

std::optional<std::string> find_helper(std::string_view name) {
  const std::filesystem::path start = own_binary_folder();
  if (start.empty()) return std::nullopt;
  // These lead from an installed library, an installed command, another helper, and the library and
  // the command of a build tree.
  for (const char* folder : {RANKFIT_LIB_TO_HELPERS, RANKFIT_BIN_TO_HELPERS, ".",
                             "../libexec/rankfit", "libexec/rankfit"}) {
    const std::filesystem::path helper = start / folder / name;
    const int use = name.ends_with(".so") ? R_OK : X_OK;
    if (::access(helper.c_str(), use) == 0) return helper.lexically_normal();
  }
  return std::nullopt;
}

}  // namespace rankfit
