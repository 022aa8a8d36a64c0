#pragma once

#include <string>

namespace rankfit::tests {

/// The main thread's CPUs, as the kernel prints them.
std::string kernel_mask();

/// Prints one line of JSON on what this process has, and returns the exit status.
int report(int rank, int size, const std::string& mask_at_start);

}  // namespace rankfit::tests
