#include "cli/options/options.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit::cli {
namespace {

int number_between(std::string_view value, int least, int most) {
  const auto parsed = parse_integer<long long>(trim(value));
  if (parsed && *parsed > most) refuse("{} is past the limit of {}", *parsed, most);
  if (!parsed || *parsed < least) {
    refuse("{} is not a whole number from {} to {}", in_quotes(value), least, most);
  }
  return static_cast<int>(*parsed);
}

Option devices_per_rank(std::string names, std::string help, int& target) {
  return {std::move(names), "N|all", std::move(help), [&target](const std::string& value) {
            const bool all = to_lower(trim(value)) == "all";
            target = all ? all_devices : number_between(value, 0, limits::devices);
          }};
}

Option list(std::string names, std::string value_name, std::string help,
            const std::function<void(std::string_view)>& take_item) {
  const auto take = [take_item](const std::string& value) {
    std::vector<std::string_view> items = split(value, ',');
    std::erase(items, std::string_view());
    if (items.empty()) refuse("the list is empty");
    for (const std::string_view item : items) take_item(item);
  };
  return {std::move(names), std::move(value_name), std::move(help), take, {}, true};
}

}  // namespace

Option flag(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text(std::string names, std::string value_name, std::string help, std::string& target) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& value) {
            if (trim(value).empty()) refuse("the value is empty");
            target = value;
          }};
}

Option number(std::string names, std::string help, std::optional<int>& target, int least,
              int most) {
  return {std::move(names), "N", std::move(help), [&target, least, most](const std::string& value) {
            target = number_between(value, least, most);
          }};
}

Option choice(std::string names, std::string help, std::vector<std::string> choices,
              std::string& target) {
  std::string value_name;
  for (const std::string& word : choices) value_name += (value_name.empty() ? "" : "|") + word;
  Option option = text(std::move(names), value_name, std::move(help), target);
  option.choices = std::move(choices);
  return option;
}

void add_placement_options(std::vector<Option>& options, PlanOptions& target, bool* all_cpus) {
  const auto take_cpus = [&target, all_cpus](const std::string& value) {
    if (to_lower(trim(value)) != "all") {
      target.cpus = CpuSet::parse(value);
    } else if (all_cpus != nullptr) {
      *all_cpus = true;
    }
  };
  options.insert(
      options.end(),
      {{"--cpus", "LIST|all", "Use only these CPUs, by OS number: 0-7,64-71", take_cpus},
       {"--reserve",
        "LIST",
        "Leave out the cores that these CPUs are on",
        [&target](const std::string& value) { target.reserve |= CpuSet::parse(value); },
        {},
        true},
       list("--gpus", "IDS", "Use only these GPUs, by PCI address",
            [&target](std::string_view id) { target.gpus.push_back(GpuId::parse(id)); }),
       list("--nics", "IDS|NAMES", "Use only these NICs",
            [&target](std::string_view name) { target.nics.emplace_back(name); }),
       number("--cores-per-rank", "Cores for each rank (default: as many as can be)",
              target.cores_per_rank, 1, limits::cpus),
       devices_per_rank("--gpus-per-rank", "GPUs for each rank (default: 1)", target.gpus_per_rank),
       devices_per_rank("--nics-per-rank", "NICs for each rank (default: 1)", target.nics_per_rank),
       flag("--no-smt", "Use one thread of each core", target.no_smt),
       flag("--oversubscribe", "Allow more ranks than threads or slots", target.oversubscribe),
       text("--map-by", "PATTERN", "Map by a pattern: ppr:N:LEVEL[,N:LEVEL...][:PE=n]",
            target.map_by),
       text("--rank-by", "slot|node|LEVEL", "Number the ranks in turn over these", target.rank_by),
       text("--bind-to", "none|LEVEL", "Bind each rank to one such object", target.bind_to)});
}

}  // namespace rankfit::cli
