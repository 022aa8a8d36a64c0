#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/limits.hpp"

namespace rankfit {

/// All that a descriptor still gives. On a failure it returns nothing and sets errno, to EFBIG past
/// `limit` bytes. A read of fewer than `last_if_below` bytes counts as the last one,
/// which saves a system call on files that come in one piece.
std::optional<std::string> read_to_end(int descriptor, std::size_t last_if_below = 0,
                                       std::size_t limit = limits::input_bytes);

/// A user's file, without a UTF-8 byte-order mark. One that is missing, too large or not text is an
/// Error of kind input that gives the cause; the caller adds the file's name.
std::string read_text_file(const std::string& path);

/// The same, where a blank file is an Error too.
std::string read_input_file(const std::string& path);

/// Writes all of `text` to a descriptor, or throws an Error of kind system that names `what`.
void write_all(int descriptor, std::string_view text, std::string_view what);

/// Replaces the file with `text`, whole or not at all.
void write_file(const std::string& path, std::string_view text);

}  // namespace rankfit
