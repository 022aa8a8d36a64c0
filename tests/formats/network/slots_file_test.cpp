#include "formats/network/slots_file.hpp"

#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(slots_files)

BOOST_AUTO_TEST_CASE(an_address_has_switches_a_host_and_levels_inside_it) {
  const order::Slot slot = slots_at("spine0.leaf3.n17/pkg1/numa2").list.at(0);
  BOOST_TEST(slot.switches == "spine0.leaf3");
  BOOST_TEST(slot.host == "n17");
  BOOST_TEST(slot.inside == "pkg1/numa2");
  BOOST_TEST(slots_at("10.0.0.1/p").list[0].host == "10.0.0.1");
}

BOOST_AUTO_TEST_CASE(the_addresses_of_an_uneven_tree_differ_in_length_or_have_empty_levels) {
  for (const char* addresses : {"top.mid.s0.a top.mid.s0.b top.mid.s1.c top..s2.d",
                                "top.mid.s0.a top.mid.s0.b top.mid.s1.c top.s2.d"})
    BOOST_TEST(distances_from_first(slots_at(addresses)) == (std::vector{100, 300, 500}));
}

BOOST_AUTO_TEST_CASE(a_bad_file_gets_the_line_and_the_cause) {
  const auto refuses = [](const char* text, std::string_view words) {
    return fails_with(ErrorKind::input, words, [&] { order::parse_slots(text); });
  };
  BOOST_TEST(refuses("a\r\n# b\r\nc slots=4\r\n", "line 3: 'c slots=4' is not an address"));
  BOOST_TEST(refuses("a:4", "is not an address"));
  BOOST_TEST(refuses("n[1-4]", "is not an address"));
  BOOST_TEST(refuses("s.a.", "empty part"));
  BOOST_TEST(refuses("# none", "no slot"));
  BOOST_TEST(refuses("a.b.c.d.e.f.g.h.i.j.k.l.m.n.o/p/q", "limit of 16 parts"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
