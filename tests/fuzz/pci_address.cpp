// links: rankfit_topology
#include <cstdint>
#include <cstdlib>
#include <rankfit/devices.hpp>
#include <rankfit/error.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    const GpuId id = GpuId::parse(text);
    if (GpuId::parse(to_string(id)) != id) std::abort();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
  return 0;
}
