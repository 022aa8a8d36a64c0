// A program that embeds the simulator gets an exception when memory runs out, wherever that is.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <rankfit/place.hpp>
#include <rankfit/testing/cluster.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>
#include <set>

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

enum Ending { placed = 10, out_of_memory };

std::size_t addresses_in_use() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * ::sysconf(_SC_PAGESIZE);
}

Ending place_within(std::size_t more_bytes, bool share_stacks) noexcept {
  const testing::FakeTopologySource machine(testing::preset("frontier"));
  const testing::FakeDeviceSource devices(machine.topology());
  const rlim_t cap = addresses_in_use() + more_bytes;
  const rlimit limit{cap, cap};
  ::setrlimit(RLIMIT_AS, &limit);
  try {
    testing::Cluster(std::vector(330, 8), {.stack_bytes = 64 << 10, .share_stacks = share_stacks})
        .run([&](Communicator& job) { place(job, machine, devices); });
    return placed;
  } catch (const std::exception&) {
    return out_of_memory;
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(memory)

BOOST_AUTO_TEST_CASE(no_cap_ends_in_an_abort) {
  constexpr std::size_t stack_with_margin = 200 << 10;
  for (const bool share_stacks : {false, true}) {
    std::set<int> endings;
    const std::size_t stacks = (share_stacks ? 256 : 330 * 8) * stack_with_margin;
    for (std::size_t cap = stacks - (1 << 20); !endings.contains(placed); cap += 200 << 10) {
      const pid_t child = ::fork();
      if (child == 0) ::_exit(place_within(cap, share_stacks));
      int status = 0;
      ::waitpid(child, &status, 0);
      BOOST_REQUIRE_MESSAGE(WIFEXITED(status) && WEXITSTATUS(status) >= placed &&
                                WEXITSTATUS(status) <= out_of_memory,
                            "status " << status << " with " << cap << " bytes");
      endings.insert(WEXITSTATUS(status));
    }
    BOOST_TEST(endings.contains(out_of_memory));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
