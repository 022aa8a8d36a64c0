#pragma once

#include <rankfit/sources.hpp>
#include <vector>

namespace rankfit {

/// What a process on a described machine sees: these GPUs, in this order. An id that the machine
/// lacks, or a repeat, is an Error.
VisibleGpus visible_gpus_of(const Topology& topology, const std::vector<GpuId>& visible);

/// The same for all of the machine's GPUs, in PCI order.
VisibleGpus visible_gpus_of(const Topology& topology);

/// The vendor of the first of these GPUs, unless that is the machine's main one.
std::optional<Vendor> vendor_of(const TopologySource& machine, const std::vector<GpuId>& gpus);

}  // namespace rankfit
