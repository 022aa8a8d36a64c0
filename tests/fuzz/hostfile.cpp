// links: rankfit_formats
#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include "formats/hosts/hostfile.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    for (const HostEntry& host : parse_hostfile(text)) {
      if (host.name.empty() || host.slots.value_or(0) < 0) std::abort();
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
  return 0;
}
