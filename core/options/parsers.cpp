#include "core/options/parsers.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/options/cpu_list.hpp"

namespace rankfit::parsers {
namespace {

bool is_word(std::string_view text, std::string_view word) { return to_lower(trim(text)) == word; }

bool is_number(std::string_view text) { return parse_integer<long long>(trim(text)).has_value(); }

}  // namespace

void parse_into(bool& field, std::string_view text) { field = parse_switch(text); }

std::string text_of(bool field) { return field ? "true" : ""; }

void parse_into(std::string& field, std::string_view text) { field = nonblank(text); }

std::string text_of(const std::string& field) { return field; }

void parse_into(CpuSet& field, std::string_view text) { field = parse_cpus(text); }

std::string text_of(const CpuSet& field) { return to_string(field); }

void parse_into(std::optional<CpuSet>& field, std::string_view text) {
  field = is_word(text, "all") ? std::nullopt : std::optional(parse_cpus(text));
}

std::string text_of(const std::optional<CpuSet>& field) { return field ? to_string(*field) : ""; }

void parse_into(std::vector<std::string>& field, std::string_view text) {
  const std::vector<std::string_view> items = parse_items(text);
  field.assign(items.begin(), items.end());
}

std::string text_of(const std::vector<std::string>& field) {
  std::string list;
  for (const std::string& item : field) add_item(list, ",", item);
  return list;
}

void parse_into(int& field, std::string_view text) {
  field = is_word(text, "all") ? all_devices : parse_number_between(text, 0, limits::devices);
}

std::string text_of(int field) {
  if (field == all_devices) return "all";
  return field == 1 ? "" : std::to_string(field);
}

void parse_into(std::optional<int>& field, std::string_view text) {
  if (is_word(text, "all")) {
    field = all_cores;
  } else if (is_word(text, "equal")) {
    field = equal_cores;
  } else {
    field = parse_number_between(text, 1, limits::cpus);
  }
}

std::string text_of(const std::optional<int>& field) {
  if (field == all_cores) return "all";
  if (field == equal_cores) return "equal";
  return field ? std::to_string(*field) : "";
}

void reset_gpus(PlanOptions& options) {
  options.gpus.clear();
  options.gpu_indexes.clear();
}

void set_gpus(PlanOptions& options, std::string_view list) {
  reset_gpus(options);
  for (const std::string_view item : parse_items(list)) {
    const std::string_view digits = is_word(item.substr(0, 3), "gpu") ? item.substr(3) : item;
    if (parse_integer<long long>(digits)) {
      options.gpu_indexes.push_back(parse_number_between(digits, 0, limits::devices - 1));
    } else {
      options.gpus.push_back(GpuId::parse(item));
    }
  }
}

std::string get_gpus(const PlanOptions& options) {
  std::string list;
  for (const GpuId& id : options.gpus) add_item(list, ",", to_string(id));
  for (const int index : options.gpu_indexes) add_item(list, ",", std::to_string(index));
  return list;
}

void cpus_of_program(Options& options, OptionText text) {
  const std::string word = to_lower(trim(text.value));
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  if (std::ranges::all_of(word, is_letter)) {
    options.cpu_policy = static_cast<CpuPolicy>(parse_choice("keep|divide|all", word));
    options.placement.cpus.reset();
  } else {
    options.placement.cpus = parse_cpus(text.value);
    options.cpu_policy = CpuPolicy::divide;
  }
}

void farm(Options& options, OptionText text) {
  if (!is_number(text.value)) parse_choice(text.choices, text.value);
  options.farm_slots =
      is_number(text.value) ? parse_number_between(text.value, 1, limits::cpus) : automatic_farm;
}

void format(Options& options, OptionText text) {
  options.format = split(text.choices, '|').at(parse_choice(text.choices, text.value));
}

void log_target(Options& options, OptionText text) {
  const bool is_file = text.value.starts_with('/');
  if (!is_file && !is_word(text.value, "syslog") && !is_word(text.value, "none"))
    refuse("{} is not syslog, none or the absolute path of a file", in_quotes(text.value));
  options.log = is_file ? std::string(text.value) : to_lower(trim(text.value));
}

void memory_policy(Options& options, OptionText text) {
  using enum MemoryPolicy;
  options.memory = std::array{local, preferred, interleave, hbm, none}.at(
      parse_choice(text.choices, text.value));
}

void omp_threads(Options& options, OptionText text) {
  OmpThreads threads{.rule = OmpThreads::Rule::number};
  if (is_number(text.value)) {
    threads.number = parse_number_between(text.value, 1, limits::cpus);
  } else {
    threads.rule = static_cast<OmpThreads::Rule>(parse_choice(text.choices, text.value));
  }
  options.environment.omp_threads = threads;
}

void variable_groups(Options& options, OptionText text) {
  std::array<bool, 4> wanted{};
  for (const std::string_view word : parse_items(text.value))
    wanted.at(parse_choice("omp|ucx|ofi|none", word)) = true;
  options.environment.omp = wanted[0];
  options.environment.ucx = wanted[1];
  options.environment.ofi = wanted[2];
}

}  // namespace rankfit::parsers
