#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// The words of a line that has been through a terminal, a chat, Markdown or a spreadsheet: without
/// colour codes, quotes and the rules of a table. With `commas`, those outside quotes separate too.
std::vector<std::string> pasted_words(std::string_view line, bool commas = false);

}  // namespace rankfit
