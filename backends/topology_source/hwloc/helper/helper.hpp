#pragma once

#include <string_view>

namespace rankfit::hwloc {

/// The name has the version, because the helper and its caller exchange plain structs.
inline constexpr std::string_view helper_name = RANKFIT_HWLOC_HELPER;

/// The main function of the process that runs libhwloc. It reads a Request and writes an Answer.
int run_helper();

}  // namespace rankfit::hwloc
