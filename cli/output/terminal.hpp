#pragma once

#include <string>
#include <string_view>

namespace rankfit::cli {

/// Writes to standard output. A full disk or a closed pipe is an Error.
void print(std::string_view text);

/// Writes to `path`, whole or not at all; or to standard output if `path` is empty.
void print_to(const std::string& path, std::string_view text);

/// Writes "rankfit: MESSAGE" to standard error, in one piece and with control characters escaped.
void complain(std::string_view message);

/// Whether standard output is a terminal, and NO_COLOR does not forbid it.
bool wants_colour();

}  // namespace rankfit::cli
