#pragma once

#include <rankfit/sources.hpp>
#include <string>

namespace rankfit {

/// What rankfit-gpus writes, in cereal's binary form.
struct GpuAnswer {
  /// Not standard output, on which a driver may print.
  static constexpr int descriptor = 3;

  VisibleGpus visible;
  std::string failure;
  int native_code = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(visible, failure, native_code);
  }
};

/// Asks the driver, which is that of the Vendor with this number unless it is null, and returns an
/// exit status.
int write_gpu_answer(const char* vendor_number);

}  // namespace rankfit
