#pragma once

#include <rankfit/topology.hpp>
#include <string>

namespace rankfit {

/// Adds the NVLinks of the NVIDIA GPUs of `facts`, and their domain, as NVML gives them. NVML is
/// opened with dlopen, and only where there is such a device. If it is absent or fails, that
/// becomes a note, because a placement without links is still a valid one. Only NVML tells
/// that a GPU without MIG instances is in MIG mode, so such GPUs are set aside here too.
void read_nvml_links(MachineFacts& facts, const std::string& library = "libnvidia-ml.so.1");

}  // namespace rankfit
