#pragma once

#include <array>
#include <cstddef>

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

/// The same for copies between a GPU and the host. CUDA's device addresses are 64-bit integers and
/// HIP's are pointers, which are passed alike; so is a pointer to const.
template <class Result = int, class Address = unsigned long long, class Context = void*,
          class Source = const void*>
struct CopyCalls {
  using RetainContext = Result(Context* context, int device);  ///< CUDA's only
  using SetContext = Result(Context context);                  ///< CUDA's only
  using SetDevice = Result(int ordinal);                       ///< HIP's only
  using GetMemory = Result(std::size_t* free, std::size_t* total);
  using Allocate = Result(Address* address, std::size_t bytes);
  using AllocateOnHost = Result(void** address, std::size_t bytes, unsigned flags);
  using CopyToGpu = Result(Address to, Source from, std::size_t bytes);
  using CopyFromGpu = Result(void* to, Address from, std::size_t bytes);
  using Free = Result(Address address);
  using FreeOnHost = Result(void* address);
};

/// hipHostMallocNumaUser. Without it HIP puts the pages beside the GPU, wherever the thread is.
inline constexpr unsigned hip_follow_memory_policy = 0x20000000;

/// The results that the two APIs number alike.
inline constexpr int runtime_success = 0;
inline constexpr int runtime_no_device = 100;

}  // namespace rankfit
