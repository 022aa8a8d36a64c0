#include "cli/options/options.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/values.hpp"

namespace rankfit::cli {

Option flag(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text(std::string names, std::string value_name, std::string help, std::string& target) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& value) { target = nonblank(value); }};
}

Option number(std::string names, std::string help, std::optional<int>& target, int least,
              int most) {
  return {std::move(names), "N", std::move(help), [&target, least, most](const std::string& value) {
            target = parse_number_between(value, least, most);
          }};
}

Option choice(std::string names, std::string help, std::vector<std::string> choices,
              std::string& target) {
  std::string value_name;
  for (const std::string& word : choices) add_item(value_name, "|", word);
  Option option = text(std::move(names), value_name, std::move(help), target);
  option.choices = std::move(choices);
  return option;
}

void add_placement_options(std::vector<Option>& options, PlanOptions& target, bool* all_cpus) {
  target.style = OptionStyle::flags;
  for (const PlacementOption& option : placement_options()) {
    const auto take = [&option, &target, all_cpus](const std::string& value) {
      if (option.value_name.empty()) return option.set(target, "true");
      if (value.empty() && option.is_list) return option.reset(target);
      const std::string earlier = option.is_list ? option.get(target) : "";
      option.set(target, value);
      if (!earlier.empty()) option.set(target, earlier + ',' + option.get(target));
      if (all_cpus != nullptr && option.name == "cpus") *all_cpus = !target.cpus;
    };
    options.push_back({fmt::format("--{}", option.name),
                       std::string(option.value_name),
                       std::string(option.help),
                       take,
                       {},
                       option.is_list});
  }
}

}  // namespace rankfit::cli
