#include "core/launch/host_list.hpp"
#include "formats/launchers/order_files.hpp"
#include "core/order/network.hpp"
#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// From the first slot to each of the others.
std::vector<int> distances_from_first(const order::Slots& slots,
                                      std::vector<std::int64_t> distances = {}) {
  const order::SlotTree tree(slots, std::move(distances));
  const std::vector<int> position_of = order::inverse(tree.slot_at());
  std::vector<int> found;
  for (int slot = 1; slot < tree.size(); ++slot)
    found.push_back(static_cast<int>(tree.distance(position_of[0], position_of[slot])));
  return found;
}

std::vector<int> distances_in_network(std::string_view conf) {
  const order::Network network(conf);
  order::Slots slots;
  for (const std::string& host : network.hosts())
    slots.list.push_back({network.switches_above(host), host});
  return distances_from_first(slots);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(slot_trees)

BOOST_AUTO_TEST_CASE(the_outermost_part_that_differs_sets_the_distance) {
  const order::Slots slots =
      slots_at("s.l.a/p/n t.l.d/p/n s.m.c/p/n s.l.b/p/n s.l.a/q/n s.l.a/p/m s.l.a/p/n");
  BOOST_TEST(distances_from_first(slots) == (std::vector{500, 300, 100, 10, 3, 1}));
  BOOST_TEST(distances_from_first(slots, {0, 1, 2, 3, 4, 5}) == (std::vector{5, 4, 3, 2, 1, 0}));
  BOOST_TEST(distances_from_first(slots_at("root.a root.b root.leaf.c/p root.a/p")) ==
             (std::vector{100, 300, 10}));
  BOOST_TEST(slots_at("10.0.0.1/p").list[0].host == "10.0.0.1");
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

BOOST_AUTO_TEST_CASE(bad_slots_and_distances) {
  const auto refuses = [](const char* text, std::string_view words,
                          std::vector<std::int64_t> distances = {}) {
    return fails_with(ErrorKind::input, words,
                      [&] { return order::SlotTree(order::parse_slots(text), distances); });
  };
  BOOST_TEST(refuses("a\r\n# b\r\nc slots=4\r\n", "line 3: 'c slots=4' is not an address"));
  BOOST_TEST(refuses("a:4", "is not an address"));
  BOOST_TEST(refuses("n[1-4]", "is not an address"));
  BOOST_TEST(refuses("s..a", "empty part"));
  BOOST_TEST(refuses("# none", "no slot"));
  BOOST_TEST(refuses("a.b.c.d.e.f.g.h.i.j.k.l.m.n.o/p/q", "limit of 16 parts"));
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

BOOST_AUTO_TEST_CASE(topology_conf_in_each_of_its_forms) {
  for (const char* conf :
       {"# tree\nSwitchName=top Switches=s[0-1]\nSwitchName=s0 Nodes=n[0-1]\nSwitchName=s1 "
        "Nodes=n2\n",
        "switchname = s0 nodes=\"n0,n1\" # two\r\nSwitchName=s1 \\\r\n  Nodes=n2\r\n"
        "SwitchName=a Switches=s[0-1]\r\nSwitchName=b Switches=s1,s0",
        "SwitchName=s0 Level=0 LinkSpeed=1 Nodes=n[0-1]\nSwitchName=s1 Level=0 LinkSpeed=1 "
        "Nodes=n2\n"
        "SwitchName=top Level=1 LinkSpeed=1 Nodes=n[0-2] Switches=s[0-1]\n",
        "BlockName=b0 Nodes=n[0-1]\nBlockName=b1 Nodes=n2\nBlockSizes=2\n"}) {
    BOOST_TEST(distances_in_network(conf) == (std::vector{100, 300}));
  }
  const order::Network network("SwitchName=s Nodes=n1");
  BOOST_TEST(network.switches_above("N1.example.org") == network.switches_above("n1"));
  BOOST_TEST(fails_with(ErrorKind::input, "has the node 'n2'",
                        [&] { return network.switches_above("n2"); }));
}

BOOST_AUTO_TEST_CASE(bad_topology_conf) {
  for (const auto& row :
       {std::pair("\nSwitchName=s Node=n1",
                  "line 2: 'node' is not a key of topology.conf; did you mean 'nodes'"),
        {"SwitchName=s Nodes=n1\nSwitchName=s Nodes=n2", "line 2: 's' is defined twice"},
        {"SwitchName=s Nodes=n1\nSwitchName=t Switches=u", "the switch 'u', which no line defines"},
        {"SwitchName=s Nodes=n\nSwitchName=t Switches=s,u\nSwitchName=u Switches=t", "form a loop"},
        {"Nodes=n1", "SwitchName or BlockName is missing"},
        {"Include more.conf", "save scontrol show topology"},
        {"# nothing", "names no node"}}) {
    BOOST_TEST(fails_with(ErrorKind::input, row.second, [&] { return order::Network(row.first); }));
  }
}

BOOST_AUTO_TEST_CASE(launcher_files) {
  const order::Slots slots = slots_at("s.a s.a s.a s.b s.b");
  const std::vector slot_of{2, 3, 4, 0, 1};
  BOOST_TEST(as_cray_rank_order(slots, slot_of) == "3,4,0\n1,2\n");
  BOOST_TEST(as_slurm_hostfile(slots, slot_of) == "a\nb\nb\na\na\n");
  BOOST_TEST(as_hydra_hostfile(slots, slot_of) == "a:1\nb:2\na:2\n");
  BOOST_TEST(as_counted_rankfile(slots, slot_of, 2) ==
             "rank 0=a slot=4-5\nrank 1=b slot=0-1\nrank 2=b slot=2-3\nrank 3=a slot=0-1\nrank 4=a "
             "slot=2-3\n");
  BOOST_TEST(ascending_on_each_host(slots, slot_of) == (std::vector{0, 3, 4, 1, 2}));
  const std::vector two{0, 1};
  BOOST_TEST(fails_with(ErrorKind::input, "the host 'org' is under both",
                        [&] { as_slurm_hostfile(slots_at("a.example.org b.example.org"), two); }));
  BOOST_TEST(fails_with(ErrorKind::input, "not a host name",
                        [&] { as_hydra_hostfile(slots_at("a $(b)"), two); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
