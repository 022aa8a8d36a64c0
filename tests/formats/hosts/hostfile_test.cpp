#include "formats/hosts/hostfile.hpp"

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

BOOST_AUTO_TEST_CASE(so_are_the_files_and_variables_of_schedulers) {
  for (const char* text : {"a 2 all.q@a UNDEFINED\nb 1 all.q@b <NULL>",  // Grid Engine
                           "a 1 long@a 0,0:0,1\nb 1 all.q 0\na 1 short@a 0,2", "a 2\nb 1",
                           "a 2 b 1", "2*a\n1*b", "a a b:1",                          // LSF
                           "a np=2 gpus=4 bigmem\nb np=1", "a:ppn=2:gpus=1+b:ppn=1",  // Torque
                           "a:2 binding=user:0,1\nb:1 ifhn=b-ib", "a:2:mlx5_0\nb:1", "a:2, b:1"}) {
    BOOST_TEST(summary_of(text) == "[a 2 - ][b 1 - ]", text);
  }
}

BOOST_AUTO_TEST_CASE(ranges_expand_as_in_slurm) {
  BOOST_TEST(summary_of("n[09-10,7]:2") == "[n09 2 - ][n10 2 - ][n7 2 - ]");
  BOOST_TEST(summary_of("r[1-2]n[9-10].x,fat slots=3") ==
             "[r1n9.x 3 - ][r1n10.x 3 - ][r2n9.x 3 - ][r2n10.x 3 - ][fat 3 - ]");
}

BOOST_AUTO_TEST_CASE(what_is_unclear_is_refused_with_its_line) {
  const auto refused = [](const char* text, std::string_view cause) {
    return fails_with(ErrorKind::input, cause, [&] { parse_hostfile(text); });
  };
  BOOST_TEST(refused("a\r\nb slot=2",
                     "line 2: 'slot' is not slots, max_slots or topology; did you mean 'slots'?"));
  BOOST_TEST(refused("a slots 4", "not KEY=VALUE"));
  BOOST_TEST(refused("a 4 slots 4", "not KEY=VALUE"));
  BOOST_TEST(refused("a 4 b", "not KEY=VALUE"));
  BOOST_TEST(refused("a four", "not KEY=VALUE"));
  BOOST_TEST(refused("a 4 b two", "not a number"));
  BOOST_TEST(refused("a,4", "give slots as NAME:4"));
  BOOST_TEST(refused("a;b", "not a host name"));
  BOOST_TEST(refused("a slots=two", "not a number"));
  BOOST_TEST(refused("a:2 slots=3", "given twice"));
  BOOST_TEST(refused("a slots=3 max_slots=2", "more than max_slots"));
  BOOST_TEST(refused("node[4-1]", "not a rising range"));
  BOOST_TEST(refused("node[1-4", "not closed"));
  BOOST_TEST(refused("n[0-4000000000]", "past the limit"));
  BOOST_TEST(refused("n[1-9999][1-9999]", "past the limit"));
  BOOST_TEST(refused("a topology=x\na topology=y", "another topology"));
  BOOST_TEST(refused("# nothing", "names no host"));
}

BOOST_AUTO_TEST_SUITE_END()
