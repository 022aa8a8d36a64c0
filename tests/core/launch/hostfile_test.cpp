#include "core/launch/hostfile.hpp"

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

namespace {

std::string summary_of(std::string_view hostfile) {
  std::string text;
  const auto count = [](std::optional<int> slots) { return slots ? std::to_string(*slots) : "-"; };
  for (const HostEntry& host : parse_hostfile(hostfile)) {
    text += "[" + host.name + " " + count(host.slots) + " " + count(host.max_slots) + " " +
            host.topology + "]";
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hostfiles)

BOOST_AUTO_TEST_CASE(both_dialects_are_read_as_people_save_them) {
  for (const char* text :
       {"a slots=2\nb slots=1", "# hosts\r\n\r\n  a\tSlots = 2  # two\r\nme@b:1\r\n",
        "a : 2\rb count=1 user=me\r", "a\nb slots=1\nA\n", "a:1\nb:1#one\na:1"}) {
    BOOST_TEST(summary_of(text) == "[a 2 - ][b 1 - ]");
  }
  BOOST_TEST(summary_of("a slots=4 max_slots=5\na slots=4") == "[a 8 9 ]");
  BOOST_TEST(summary_of("a max_slots=2\na max_slots=2") == "[a 4 4 ]");
  BOOST_TEST(summary_of("a max-slots=4 topology=preset:frontier") == "[a - 4 preset:frontier]");
  BOOST_TEST(summary_of("fe80::1 topology='synthetic:core:4 pu:1'") ==
             "[fe80::1 - - synthetic:core:4 pu:1]");
}

BOOST_AUTO_TEST_CASE(what_is_unclear_is_refused_with_its_line) {
  const auto refused = [](const char* text, std::string_view cause) {
    return fails_with(ErrorKind::input, cause, [&] { parse_hostfile(text); });
  };
  BOOST_TEST(refused("a\r\nb slot=2",
                     "line 2: 'slot' is not slots, max_slots or topology; did you mean 'slots'?"));
  BOOST_TEST(refused("a 4", "not KEY=VALUE"));
  BOOST_TEST(refused("a slots=two", "not a number"));
  BOOST_TEST(refused("a:2 slots=3", "given twice"));
  BOOST_TEST(refused("a slots=3 max_slots=2", "more than max_slots"));
  BOOST_TEST(refused("node[1-4]", "scontrol show hostnames"));
  BOOST_TEST(refused("a topology=x\na topology=y", "another topology"));
  BOOST_TEST(refused("# nothing", "names no host"));
}

BOOST_AUTO_TEST_SUITE_END()
