#include "backends/device_source/runtime_library.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {

using Calls = RuntimeCalls<>;

std::string dashed_hex(const RuntimeUuid& uuid) {
  std::string text;
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(uuid[i]));
  }
  return text;
}

RuntimeLibrary::RuntimeLibrary(std::span<const std::string> names,
                               std::span<const ResultMeaning> meanings)
    : meanings_(meanings) {
  // Of several versions, the one that the program has already loaded comes first.
  for (const int only_loaded : {RTLD_NOLOAD, 0}) {
    if (only_loaded != 0 && names.size() == 1) continue;
    for (const std::string& name : names) {
      handle_ = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL | only_loaded);
      if (handle_ != nullptr) {
        origin_ = name;
        return;
      }
      // A library that is there but lacks a dependency says more than those that are absent.
      const char* const problem = ::dlerror();
      if (only_loaded != 0 || problem == nullptr) continue;
      if (origin_.empty() || !std::string_view(problem).starts_with(name)) origin_ = problem;
    }
  }
}

bool RuntimeLibrary::has(const char* call) const { return ::dlsym(handle_, call) != nullptr; }

std::string RuntimeLibrary::path_of(const char* call) const {
  Dl_info found{};
  const bool is_known = ::dladdr(::dlsym(handle_, call), &found) != 0 && found.dli_fname != nullptr;
  return is_known ? found.dli_fname : "";
}

void* RuntimeLibrary::address_of(const char* call) const {
  void* const address = ::dlsym(handle_, call);
  if (address == nullptr) fail(ErrorKind::device, "{} has no {}", origin_, call);
  return address;
}

void RuntimeLibrary::check(const char* call, int result) const {
  if (result == runtime_success) return;
  const auto known = std::ranges::find(meanings_, result, &ResultMeaning::result);
  const std::string meaning = known == meanings_.end() ? "" : fmt::format(" ({})", known->words);
  throw Error(ErrorKind::device,
              fmt::format("{}: {} failed with error {}{}", origin_, call, result, meaning), result);
}

int RuntimeLibrary::count(const char* call) const {
  int count = 0;
  const int result = result_of<Calls::GetCount>(call, &count);
  if (result == runtime_no_device) return 0;
  check(call, result);
  if (count < 0 || count > limits::devices) {
    fail(ErrorKind::device, "{}: {} gave {} GPUs; the limit is {} a node", origin_, call, count,
         limits::devices);
  }
  return count;
}

int RuntimeLibrary::device(const char* call, int ordinal) const {
  int device = 0;
  check(call, result_of<Calls::GetDevice>(call, &device, ordinal));
  return device;
}

std::string RuntimeLibrary::text(const char* call, int device) const {
  constexpr int longest = 255;
  std::array<char, longest + 1> text{};
  check(call, result_of<Calls::GetText>(call, text.data(), longest, device));
  return text.data();
}

PciAddress RuntimeLibrary::pci_address(const char* call, int device) const {
  const std::string answer = text(call, device);
  const auto address = PciAddress::try_parse(answer);
  if (!address) {
    fail(ErrorKind::device, "{}: {} gave {}, which is not a PCI address", origin_, call,
         in_quotes(answer));
  }
  return *address;
}

RuntimeUuid RuntimeLibrary::uuid(const char* call, int device) const {
  RuntimeUuid uuid{};
  check(call, result_of<Calls::GetUuid>(call, &uuid, device));
  return uuid;
}

}  // namespace rankfit
