#pragma once

#include <rankfit/devices.hpp>
#include <span>

// What no source says of a device, and its model does.
namespace rankfit {

/// Sets Nic::management.
void mark_management_ports(std::span<Nic> nics, std::span<const Gpu> gpus);

/// The rate of NVLink-C2C if this model of GPU is built onto a Grace processor; else 0.
int c2c_mbps_of_model(const Gpu& gpu);

}  // namespace rankfit
