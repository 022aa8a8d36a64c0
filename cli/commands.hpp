#pragma once

#include "cli/options/options.hpp"

namespace rankfit::cli {

Command order_command();
Command plan_command();
Command prolog_command();
Command run_command();
Command show_command();
Command simulate_command();
Command topo_command();

}  // namespace rankfit::cli
