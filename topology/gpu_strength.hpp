#pragma once

#include <rankfit/devices.hpp>
#include <span>

namespace rankfit {

/// Where every Intel processor has its graphics.
inline constexpr PciAddress intel_integrated_gpu{0, 0, 2, 0};

/// Sets Gpu::minor on each display adapter or integrated GPU that is known to be far weaker than
/// another GPU of the machine, and clears it on the rest. At least one GPU is never minor.
void mark_minor_gpus(std::span<Gpu> gpus);

/// Whether two of these GPUs are known to be of different models.
bool differ_in_model(std::span<const Gpu> gpus);

}  // namespace rankfit
