#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/environment.hpp"

namespace rankfit {

struct NicsInUse {
  std::vector<std::string> names;  ///< empty if nothing tells
  std::string source;
};

/// By Cray MPICH's report among what MPI_Init wrote, else by the transports' variables.
NicsInUse nics_in_use(std::string_view written_by_init, const Environment& environment);

/// Whether this source is one of the transports' variables.
bool is_nic_variable(std::string_view source);

/// `written` without the lines that MPICH_OFI_NIC_VERBOSE makes Cray MPICH write.
std::string without_cray_report(std::string_view written);

}  // namespace rankfit
