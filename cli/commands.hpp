#pragma once

#include "cli/options/options.hpp"

namespace rankfit::cli {

[[gnu::weak]] Command plan_command();
[[gnu::weak]] Command run_command();
[[gnu::weak]] Command show_command();
[[gnu::weak]] Command simulate_command();
[[gnu::weak]] Command topo_command();

}  // namespace rankfit::cli
