#include "formats/network/network_file.hpp"

#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

std::vector<int> distances_in_network(std::string_view conf) {
  const order::Network network = order::parse_topology_conf(conf);
  order::Slots slots;
  for (const std::string& host : network.available_hosts())
    slots.list.push_back({network.switches_above(host), host});
  return distances_from_first(slots);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(topology_conf)

BOOST_AUTO_TEST_CASE(is_read_in_each_of_its_forms) {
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
}

BOOST_AUTO_TEST_CASE(a_bad_file_gets_the_line_and_the_cause) {
  for (const auto& row :
       {std::pair("\nSwitchName=s Node=n1",
                  "line 2: 'node' is not a key of topology.conf; did you mean 'nodes'"),
        {"SwitchName=s Nodes=n1\nSwitchName=s Nodes=n2", "line 2: 's' is defined twice"},
        {"SwitchName=s Nodes=n1\nSwitchName=t Switches=u", "the switch 'u', which no line defines"},
        {"SwitchName=s Nodes=n\nSwitchName=t Switches=s,u\nSwitchName=u Switches=t", "form a loop"},
        {"Nodes=n1", "SwitchName or BlockName is missing"},
        {"Include more.conf", "Include names no file that can be read"},
        {"# nothing", "names no node"}}) {
    BOOST_TEST(fails_with(ErrorKind::input, row.second,
                          [&] { return order::parse_topology_conf(row.first); }));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
