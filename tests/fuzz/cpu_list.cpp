// links: rankfit_topology
#include <cstdint>
#include <cstdlib>
#include <rankfit/cpu_set.hpp>
#include <rankfit/error.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    const CpuSet cpus =
        text.starts_with("m") ? CpuSet::parse_mask(text.substr(1)) : CpuSet::parse(text);
    if (CpuSet::parse(to_string(cpus)) != cpus) std::abort();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
  return 0;
}
