#pragma once

#include <functional>
#include <rankfit/topology.hpp>
#include <string>

namespace rankfit::hwloc {

/// The machine that `description` describes, where `load` has libhwloc build one. libhwloc has no
/// limit, and takes minutes and gigabytes near rankfit's: it is given a miniature of a large
/// machine, with two of whatever there are many of, and the result is scaled up.
MachineFacts build_synthetic(const std::string& description,
                             const std::function<MachineFacts(const std::string&)>& load);

}  // namespace rankfit::hwloc
