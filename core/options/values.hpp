#pragma once

// How the text of an option is read, wherever it comes from. Bad text is an Error of kind input
// that does not name the option.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// The position of `text` in `choices`, which reads "one|two|three". Letter case does not count.
std::size_t parse_choice(std::string_view choices, std::string_view text);

/// "true", "yes", "on" or "1", or one of their opposites.
bool parse_switch(std::string_view text);

int parse_number_between(std::string_view text, int least, int most);

/// Whole numbers from 0 to `most`, between commas.
std::vector<std::int64_t> parse_numbers_up_to(std::string_view list, std::int64_t most);

/// The items between commas, of which there must be one.
std::vector<std::string_view> parse_items(std::string_view list);

/// `text`, which must not be blank.
std::string nonblank(std::string_view text);

/// An option's name with "-" for each "_".
std::string with_dashes(std::string_view name);

}  // namespace rankfit
