#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rankfit {

/// The path of a program or library in libexec/rankfit/, if it is there. It is looked for from the
/// library or program that holds this code, whether that is installed or in a build tree.
std::optional<std::string> find_helper(std::string_view name);

}  // namespace rankfit
