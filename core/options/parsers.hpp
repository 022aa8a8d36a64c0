#pragma once

// How the rows of the table read their values. Bad text is an Error of kind input that does not
// name the option.

#include "core/options/options.hpp"
#include "core/options/table.hpp"
#include "core/options/values.hpp"

namespace rankfit::parsers {

// Each type of field is read by parse_into() and written by text_of().
void parse_into(bool& field, std::string_view text);
void parse_into(std::string& field, std::string_view text);
void parse_into(CpuSet& field, std::string_view text);
void parse_into(std::optional<CpuSet>& field, std::string_view text);
void parse_into(std::vector<std::string>& field, std::string_view text);
/// A number of devices for each rank.
void parse_into(int& field, std::string_view text);
/// A number of cores for each rank.
void parse_into(std::optional<int>& field, std::string_view text);

std::string text_of(bool field);
std::string text_of(const std::string& field);
std::string text_of(const CpuSet& field);
std::string text_of(const std::optional<CpuSet>& field);
std::string text_of(const std::vector<std::string>& field);
std::string text_of(int field);
std::string text_of(const std::optional<int>& field);

template <auto Field>
inline constexpr PlacementField placement_field{
    [](PlanOptions& options, std::string_view text) { parse_into(options.*Field, text); },
    [](const PlanOptions& options) { return text_of(options.*Field); },
    [](PlanOptions& options) { options.*Field = PlanOptions().*Field; }};

/// An item is a PCI address, or an index as `rankfit topo` prints it: "1" or "GPU1".
void set_gpus(PlanOptions& options, std::string_view list);
std::string get_gpus(const PlanOptions& options);
void reset_gpus(PlanOptions& options);

// `Path` leads from Options to a field, member by member.

/// A switch, or text that is not blank.
template <auto... Path>
void plain(Options& options, OptionText text) {
  parse_into((options.*....*Path), text.value);
}

template <int Least, int Most, auto... Path>
void number(Options& options, OptionText text) {
  (options.*....*Path) = parse_number_between(text.value, Least, Most);
}

/// For a field whose enumerators, or false and true, are in the order of the row's words.
template <class Value, auto... Path>
void choice(Options& options, OptionText text) {
  (options.*....*Path) = static_cast<Value>(parse_choice(text.choices, text.value));
}

template <std::int64_t Most, auto... Path>
void numbers(Options& options, OptionText text) {
  const std::vector<std::int64_t> list = parse_numbers_up_to(text.value, Most);
  (options.*....*Path).assign(list.begin(), list.end());
}

void cpus_of_program(Options& options, OptionText text);
void farm(Options& options, OptionText text);
void format(Options& options, OptionText text);
void log_target(Options& options, OptionText text);
void memory_policy(Options& options, OptionText text);
void omp_threads(Options& options, OptionText text);
void variable_groups(Options& options, OptionText text);

}  // namespace rankfit::parsers
