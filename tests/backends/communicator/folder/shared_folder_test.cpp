#include "backends/communicator/folder/shared_folder.hpp"

#include <unistd.h>

#include <future>

#include "base/digest.hpp"
#include "base/posix/files.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

BOOST_AUTO_TEST_SUITE(shared_folder)

BOOST_AUTO_TEST_CASE(the_entries_of_a_killed_launch_do_not_count) {
  const TempDir parent;
  const fs::path folder =
      parent.path() / fmt::format(".rankfit-{}-{}", ::getuid(), hex_digest("launch"));
  fs::create_directory(folder);
  write_file(folder / "1+1", "stale");
  fs::last_write_time(folder / "1+1", fs::file_time_type::clock::now() - 10s);
  const auto gather = [&](int rank, const std::string& own) {
    return gather_in_folder({.parent = parent.path(), .launch = "launch", .rank = rank, .size = 2},
                            own);
  };
  auto first = std::async(std::launch::async, gather, 0, "a");
  BOOST_TEST_REQUIRE((first.wait_for(200ms) == std::future_status::timeout));
  BOOST_TEST(!gather(1, "b").has_value());
  BOOST_TEST(first.get().value() == (std::vector<std::string>{"a", "b"}));
  BOOST_TEST(fs::is_empty(parent.path()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
