#pragma once

#include <cstdint>
#include <rankfit/devices.hpp>

// What NICs can carry, which their ports and their PCIe links both limit.
namespace rankfit {

/// The same for all the functions of one card, which share its PCIe link.
PciAddress card_of(const Nic& nic);

/// Megabits a second on the wire of the card's PCIe link; 0 if unknown.
std::int64_t pcie_megabits(const Nic& nic);

}  // namespace rankfit
