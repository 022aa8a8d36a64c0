#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// The items of "a,n[1,3]+b", which commas, plus signs or blanks separate outside brackets.
std::vector<std::string_view> host_list_items(std::string_view list);

/// The names that "rack[1-2]n[01-04,07]" stands for, as Slurm reads it. Their lengths are taken off
/// `bytes_left`, and it is an Error if that runs out.
std::vector<std::string> expand_host_ranges(std::string_view pattern, std::size_t& bytes_left);

/// The names of all the items of a list, in order. There must be one.
std::vector<std::string> expand_host_list(std::string_view list, std::size_t& bytes_left);

/// Whether the pattern stands for this host. Brackets with only numbers in them are Slurm's ranges,
/// and all else is the shell's.
bool matches_host(std::string_view pattern, std::string_view host);

}  // namespace rankfit
