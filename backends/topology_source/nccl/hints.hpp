#pragma once

#include <rankfit/topology.hpp>

// The kernel of a cloud machine often does not know where its devices sit. The provider says so in
// a hint file, which is in NCCL's format and names no cores.
namespace rankfit {

/// Whether the machine has a GPU whose place is unknown, or shows no GPU at all.
bool lacks_locality(const MachineFacts& machine);

/// With `switches`, devices keep the NUMA nodes that the kernel knows.
enum class HintScope { all, switches };

/// Gives the machine's devices the places that `hints` has for them, and takes over its links. The
/// file's other devices stay findable by address. Returns the number of the machine's devices that
/// the file lists.
int apply_hints(const MachineFacts& hints, MachineFacts& machine, HintScope scope = HintScope::all);

/// Adds the GPUs and NICs of `hints` to a machine that shows none of the file's devices.
void add_hinted_devices(const MachineFacts& hints, MachineFacts& machine);

}  // namespace rankfit
