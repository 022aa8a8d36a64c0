#pragma once

#include "formats/machines/lscpu.hpp"
#include "formats/machines/nvidia_smi.hpp"

namespace rankfit {

/// The CPUs, cores, packages and NUMA nodes that the two texts imply, with what had to be assumed.
/// Where they contradict each other, an Error of kind input names the row.
MachineFacts pasted_cpus(const SmiTable& table, const std::optional<Lscpu>& lscpu);

}  // namespace rankfit
