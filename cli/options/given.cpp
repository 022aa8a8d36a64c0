#include "cli/options/given.hpp"

#include "base/text.hpp"

namespace rankfit::cli {

void note_given_options(std::vector<Option>& options, std::vector<OptionSetting>& given) {
  for (Option& option : options) {
    const std::string name(split(option.names, ',').back().substr(2));
    const bool is_flag = option.value_name.empty();
    option.decline = [name, &given] { given.push_back({name, "false"}); };
    option.take = [name, is_flag, take = option.take, &given](const std::string& value) {
      take(value);
      given.push_back({name, is_flag ? "true" : value});
    };
  }
}

}  // namespace rankfit::cli
