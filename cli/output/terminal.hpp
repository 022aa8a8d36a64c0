#pragma once

#include <string>
#include <string_view>

namespace rankfit::cli {

/// Writes to standard output. A full disk or a closed pipe is an Error.
void print(std::string_view text);

/// Writes to `path`, whole or not at all; or to standard output if `path` is empty.
void print_to(const std::string& path, std::string_view text);

/// "rankfit: MESSAGE" as one line, with control characters escaped.
std::string message_line(std::string_view message);

/// Writes message_line() to standard error, in one piece.
void complain(std::string_view message);

/// Writes to standard error, and gives up in silence if that is closed, is full, or takes nothing
/// for a second. It is for text that must not keep a program from starting.
void diagnose(std::string_view text);

/// Occupies those of descriptors 0 to 2 that are closed, so that no socket or file gets their
/// numbers and with them the output. They still refuse writes, and exec closes them again.
void reserve_standard_descriptors();

/// Whether standard output is a terminal, and NO_COLOR does not forbid it.
bool wants_colour();

}  // namespace rankfit::cli
