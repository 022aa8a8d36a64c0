#pragma once

#include <rankfit/pci.hpp>
#include <span>
#include <string>

#include "backends/device_source/runtime_calls.hpp"

namespace rankfit {

/// A UUID as NVIDIA prints it.
std::string dashed_hex(const RuntimeUuid& uuid);

struct ResultMeaning {
  int result;
  const char* words;
};

/// A GPU vendor's library, opened with dlopen. It is never closed: once started, it has threads of
/// its own. A call that is missing or fails is an Error of kind device.
class RuntimeLibrary {
 public:
  /// Takes one of `names` that the process has already loaded, else the first that opens.
  /// `meanings` must outlive it.
  RuntimeLibrary(std::span<const std::string> names, std::span<const ResultMeaning> meanings);

  [[nodiscard]] bool is_open() const { return handle_ != nullptr; }
  /// The name that opened, or else why none did.
  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] bool has(const char* call) const;
  /// The file that defines the call, or "".
  [[nodiscard]] std::string path_of(const char* call) const;

  template <class Signature, class... Args>
  [[nodiscard]] auto result_of(const char* call, Args... args) const {
    return reinterpret_cast<Signature*>(address_of(call))(args...);
  }
  void check(const char* call, int result) const;

  [[nodiscard]] int device(const char* call, int ordinal) const;
  [[nodiscard]] std::string text(const char* call, int device) const;
  [[nodiscard]] PciAddress pci_address(const char* call, int device) const;
  [[nodiscard]] RuntimeUuid uuid(const char* call, int device) const;
  /// 0 also where the call answers "no device".
  [[nodiscard]] int count(const char* call) const;

 private:
  [[nodiscard]] void* address_of(const char* call) const;

  void* handle_ = nullptr;
  std::string origin_;
  std::span<const ResultMeaning> meanings_;
};

}  // namespace rankfit
