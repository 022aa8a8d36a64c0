#pragma once

#include "backends/topology_source/sysfs/sysfs.hpp"

namespace rankfit {

/// Asks rdma-core, opened with dlopen, for the Data Direct function of each NIC that this process
/// may open. There are none if it is absent or too old.
sysfs::DataDirectPairs ask_mlx5_for_data_direct(
    const std::string& verbs_library = "libibverbs.so.1",
    const std::string& mlx5_library = "libmlx5.so.1");

}  // namespace rankfit
