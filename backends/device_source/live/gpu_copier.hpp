#pragma once

#include <rankfit/devices.hpp>

#include "backends/device_source/runtime_library.hpp"

namespace rankfit {

/// Copies between pinned memory and a GPU, through the CUDA Driver API or HIP. The thread that
/// makes it must be the one that uses it. A GPU that is busy or full is an Error of kind device.
class GpuCopier {
 public:
  /// The pinned memory lies where the calling thread's binding puts it.
  GpuCopier(Vendor vendor, int ordinal, std::size_t bytes);
  GpuCopier(const GpuCopier&) = delete;
  GpuCopier& operator=(const GpuCopier&) = delete;
  ~GpuCopier();

  /// It returns when all the bytes have arrived.
  void copy(bool to_gpu) const;

 private:
  struct Names;

  void make_current() const;
  void allocate();
  template <class Signature, class... Args>
  void call(const char* name, Args... args) const {
    library_.check(name, library_.result_of<Signature>(name, args...));
  }

  bool is_cuda_;
  const Names& names_;
  RuntimeLibrary library_;
  int ordinal_;
  std::size_t bytes_;
  void* context_ = nullptr;  // CUDA's primary one, which lasts as long as the process
  void* on_host_ = nullptr;
  unsigned long long on_gpu_ = 0;
};

}  // namespace rankfit
