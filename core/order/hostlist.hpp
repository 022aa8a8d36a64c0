#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rankfit::order {

/// The most names in a hostlist, and in all those of a topology.conf.
inline constexpr std::size_t most_listed_names = std::size_t{1} << 20;

/// Expands Slurm's "login,nid[008-011,020]", in order. More than `most` names are an Error.
std::vector<std::string> expand_hostlist(std::string_view list,
                                         std::size_t most = most_listed_names);

}  // namespace rankfit::order
