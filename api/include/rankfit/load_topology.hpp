#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <rankfit/topology.hpp>
#include <string>

namespace rankfit {

/// Reads the machine that `source` names: an hwloc XML file, an NCCL XML file, the JSON of
/// `rankfit topo`, the text of `nvidia-smi topo -m`, a folder with a sys/ tree, "preset:NAME",
/// "synthetic:HWLOC-DESCRIPTION", or "" for this machine. A relative path starts from the folder
/// `relative_to`, by default the current one. This machine is read without the links between its
/// GPUs, which live_topology()->topology_with_links() has.
///
/// A bad source is an Error of kind input that names it and the cause. For hwloc XML and synthetic
/// machines the call starts a helper process, so that libhwloc cannot crash the caller. Several
/// threads may call it at once, as long as none changes the environment.
RANKFIT_API Topology load_topology(const std::string& source, const std::string& relative_to = "");

}  // namespace rankfit

#endif
