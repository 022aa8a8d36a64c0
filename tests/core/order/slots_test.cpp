#include "core/order/slots.hpp"

#include "core/launch/host_list.hpp"
#include "core/order/network.hpp"
#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(slot_trees)

BOOST_AUTO_TEST_CASE(the_outermost_part_that_differs_sets_the_distance) {
  const order::Slots slots =
      slots_at("s.l.a/p/n t.l.d/p/n s.m.c/p/n s.l.b/p/n s.l.a/q/n s.l.a/p/m s.l.a/p/n");
  BOOST_TEST(distances_from_first(slots) == (std::vector{500, 300, 100, 10, 3, 1}));
  BOOST_TEST(distances_from_first(slots, {0, 1, 2, 3, 4, 5}) == (std::vector{5, 4, 3, 2, 1, 0}));
  BOOST_TEST(distances_from_first(slots_at("root.a root.b root.leaf.c/p root.a/p")) ==
             (std::vector{100, 300, 10}));
}

BOOST_AUTO_TEST_CASE(links_set_the_distances_between_gpus) {
  order::Slots slots = slots_at("a a a a a a b");
  slots.link_tables = {{{0, 200, 50, 0}, {200, 0, 0, 0}, {50, 0, 0, 0}, {0, 0, 0, 0}}};
  for (int slot = 0; const int gpu : {0, 0, 1, 2, 3, -1}) {
    slots.list[slot].link_table = 0;
    slots.list[slot++].gpu = gpu;
  }
  BOOST_TEST(distances_from_first(slots) == (std::vector{1, 2, 8, 21, 1, 100}));
  slots.link_tables = {order::LinkTable(4, std::vector(4, 300))};
  BOOST_TEST(distances_from_first(slots) == (std::vector{1, 1, 1, 1, 1, 100}));
}

BOOST_AUTO_TEST_CASE(bad_distances) {
  const auto refuses = [](const char* text, std::string_view words,
                          std::vector<std::int64_t> distances) {
    return fails_with(ErrorKind::input, words,
                      [&] { return order::SlotTree(order::parse_slots(text), distances); });
  };
  BOOST_TEST(refuses("s.a/p", "3 parts, so 4 distances are needed, not 2", {1, 2}));
  BOOST_TEST(refuses("a", "none may be less", {2, 1}));
}

BOOST_AUTO_TEST_CASE(hostlists) {
  using Names = std::vector<std::string>;
  const auto expand = [](std::string_view list) {
    std::size_t bytes_left = 1 << 20;
    return expand_host_list(list, bytes_left);
  };
  BOOST_TEST(expand("login, n[08-10,7]") == (Names{"login", "n08", "n09", "n10", "n7"}));
  BOOST_TEST(expand("r[1-2]c[0,1]x") == (Names{"r1c0x", "r1c1x", "r2c0x", "r2c1x"}));
  for (const auto& row : {std::pair("n[1-", "not closed"),
                          {"n1]", "not opened"},
                          {"n[3-1]", "not a rising range"},
                          {"n[0-4000000000]", "limit of 4194304"},
                          {"a[0-1999]b[0-1999]", "limit"},
                          {" ,", "no names"}}) {
    BOOST_TEST(fails_with(ErrorKind::input, row.second, [&] { expand(row.first); }));
  }
}

BOOST_AUTO_TEST_CASE(a_network_finds_a_host_in_any_case_and_without_its_domain) {
  const order::Network network({.switches = {{"top"}, {"s1", 0}, {"s2", 0}},
                                .attachments = {{"n1", 1}, {"n2", 2}, {"N1", 2}}});
  BOOST_TEST(network.available_hosts() == (std::vector<std::string>{"n1", "n2"}));
  BOOST_TEST(network.switches_above("N1.example.org") == "0.1");
  BOOST_TEST(network.switches_above("n2") == "0.2");
  const std::vector<std::string> hosts{"n3", "n1", "n4"};
  BOOST_TEST(fails_with(ErrorKind::input, "n3, n4", [&] { network.require(hosts); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
