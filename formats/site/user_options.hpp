#pragma once

#include <string>

#include "core/options/settings.hpp"

namespace rankfit {

/// The text of RANKFIT_OPTIONS: options of `rankfit run` as on a command line, with its quotes. A
/// mistake is an Error of kind input that names the variable.
Defaults parse_user_options(const std::string& text);

}  // namespace rankfit
