#pragma once

#include <array>

namespace rankfit {

using RuntimeUuid = std::array<char, 16>;

/// The device queries, which have the same shape in the CUDA Driver API and in HIP. The tests give
/// the vendors' own types as parameters, to hold these declarations against their headers.
template <class Result = int, class Uuid = RuntimeUuid>
struct RuntimeCalls {
  using Init = Result(unsigned flags);
  using GetCount = Result(int* count);
  using GetDevice = Result(int* device, int ordinal);
  using GetText = Result(char* text, int length, int device);
  using GetUuid = Result(Uuid* uuid, int device);
};

/// The results that the two APIs number alike.
inline constexpr int runtime_success = 0;
inline constexpr int runtime_no_device = 100;

}  // namespace rankfit
