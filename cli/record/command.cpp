#include "cli/command.hpp"

namespace rankfit::cli {

Command record_command() {
  return {.name = "record",
          .summary = "Run an MPI program, and write its traffic for order",
          .use = Use::record,
          .takes_program = true};
}

}  // namespace rankfit::cli
