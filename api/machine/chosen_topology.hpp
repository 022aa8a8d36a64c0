#pragma once

#include <rankfit/topology.hpp>
#include <string>

namespace rankfit {

/// Whether to read the links between this machine's GPUs, which starts NVML and takes many files of
/// KFD. The links of any other source are always read.
enum class Links { skip, read };

/// The machine that `option` (--topology) names, else the one in RANKFIT_TOPOLOGY, else this one.
/// An NCCL file in the variable is laid over this machine. An error in its source names the
/// variable.
Topology chosen_topology(const std::string& option, Links links);

/// Saves that same machine in `folder`. It must be this one or a folder with a sys/ tree.
void capture_chosen_topology(const std::string& option, const std::string& folder);

}  // namespace rankfit
