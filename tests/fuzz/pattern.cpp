// links: rankfit_core
#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>
#include <rankfit/plan.hpp>

#include "tests/support/machines.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    static const Topology machine(tests::with_gpus(tests::machine_of({2, 2, 2, 2, 2}), {0, 3, 3}));
    for (const Placement& rank :
         plan(machine, std::nullopt, {.map_by = "ppr:" + std::string(text)}).ranks) {
      if (rank.cpus.empty() || !machine.cpus().includes(rank.cpus)) std::abort();
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
  return 0;
}
