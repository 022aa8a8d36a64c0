#pragma once

#include "cli/options/options.hpp"

namespace rankfit::cli {

/// Makes each option add itself to `given` when it is used. Defaults are for the others.
void note_given_options(std::vector<Option>& options, std::vector<OptionSetting>& given);

}  // namespace rankfit::cli
