#pragma once

#include <rankfit/cpu_set.hpp>
#include <string_view>

namespace rankfit {

/// CPUs as people type them for taskset: "0-7,64-71", "0-15:2" for every second one, or one
/// hexadecimal mask such as "0xff00".
CpuSet parse_cpus(std::string_view text);

}  // namespace rankfit
