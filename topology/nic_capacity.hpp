#pragma once

#include <cstdint>
#include <rankfit/devices.hpp>

// What NICs can carry, which their ports and their PCIe links both limit.
namespace rankfit {

/// The same for all the functions of one card, which share its PCIe link.
PciAddress card_of(const Nic& nic);

/// Megabits a second on the wire of the card's PCIe link; 0 if unknown.
std::int64_t pcie_megabits(const Nic& nic);

/// The lesser of two rates, of which 0 is unknown.
std::int64_t least_known(std::int64_t one, std::int64_t other);

/// The lesser of its port's rate and its PCIe link's; 0 if both are unknown.
std::int64_t capacity_of(const Nic* nic);

}  // namespace rankfit
