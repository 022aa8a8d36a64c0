#include "formats/site/user_options.hpp"

#include <boost/token_functions.hpp>
#include <boost/tokenizer.hpp>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/defaults.hpp"

namespace rankfit {
namespace {

constexpr const char* options_variable = "RANKFIT_OPTIONS";

std::vector<std::string> words_of_options(const std::string& text) {
  const boost::escaped_list_separator<char> separator("", " \t\r\n", "\"'");
  const boost::tokenizer<boost::escaped_list_separator<char>> tokens(text, separator);
  std::vector<std::string> words(tokens.begin(), tokens.end());
  std::erase(words, "");
  return words;
}

Defaults settings_in_words(const std::vector<std::string>& words) {
  Defaults defaults;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with("--"))
      refuse("{} is not an option; those start with --", in_quotes(*word));
    const std::size_t equals = word->find('=');
    const Option& option = option_named(word->substr(0, equals).substr(2), Origin::user, Use::run);
    Setting setting{std::string(option.name), "true", Origin::user, options_variable};
    if (equals != word->npos) {
      setting.value = word->substr(equals + 1);
    } else if (!option.is_switch()) {
      if (++word == words.end()) refuse("--{} needs a value", setting.name);
      setting.value = *word;
    }
    check_default(setting);
    override_default(defaults, std::move(setting));
  }
  return defaults;
}

}  // namespace

Defaults parse_user_options(const std::string& text) {
  return in_context(options_variable, [&] { return settings_in_words(words_of_options(text)); });
}

}  // namespace rankfit
