#include "formats/network/network_file.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/order/nodes/host_tree.hpp"
#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// Each available host, with the level at which it meets the first: "a0 b0 c1".
std::string levels_in(const std::string& text, const order::NetworkChoices& choices = {}) {
  const order::Network network = order::parse_network(text, choices).value();
  const order::HostTree tree(network.available_hosts(), &network);
  std::string levels;
  for (int host = 0; host < tree.size(); ++host)
    levels +=
        fmt::format("{}{}{}", host > 0 ? " " : "", tree.names()[host], tree.meeting_level(0, host));
  return levels;
}

std::string notes_of(const std::string& text) {
  return fmt::format("{}", fmt::join(order::parse_network(text).value().facts().notes, "; "));
}

auto network_is_refused(const std::string& text, std::string_view words,
                        const order::NetworkChoices& choices = {}) {
  return fails_with(ErrorKind::input, words, [&] { order::parse_network(text, choices); });
}

constexpr const char* several_topologies = R"(---
- topology: switches
  cluster_default: true
  tree:
    switches:
      - {switch: top, children: "s[1-2]"}
      - {switch: s1, nodes: "a,b"}
      - switch: s2
        nodes: [c, d]
- topology: racks
  block:
    block_sizes: [1, 2]
    blocks: [{block: w, nodes: a}, {block: x, nodes: b}, {block: y, nodes: c}, {block: z, nodes: d}]
- topology: none
  flat: true
- topology: round
  ring: {rings: []}
- topology: cube
  torus3d: {toruses: []}
)";

/// The switches with the adapters on their ports. Each has a cable to one spine.
std::string fabric(const std::vector<std::vector<std::string>>& leaves) {
  std::string text = "#\n# Topology file\n#\n\nvendid=0x2c9\nSwitch\t8 \"S-top\"\t\t# \"spine\"\n";
  for (int leaf = 0; const auto& adapters : leaves) {
    text += fmt::format(
        "\nSwitch\t8 \"S-{0}\"\t\t# \"leaf{0}\" lid 1\n[8]\t\"S-top\"[1]\t# \"spine\"\n", leaf++);
    for (const std::string& adapter : adapters)
      text += fmt::format("[1]\t\"H-1\"[1](2) \t\t# \"{}\" lid 2 4xNDR\n", adapter);
  }
  return text;
}

using Labels = std::map<std::string, std::string>;

nlohmann::json node_list(const std::vector<Labels>& nodes) {
  nlohmann::json items;
  for (char name = 'a'; const Labels& labels : nodes)
    items.push_back({{"metadata", {{"name", std::string(1, name++)}, {"labels", labels}}}});
  return {{"kind", "List"}, {"items", items}};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(network_files)

BOOST_AUTO_TEST_CASE(block_sizes_join_neighbouring_blocks) {
  std::string blocks;
  for (const char host : std::string("abcde"))
    blocks += fmt::format("BlockName={0} Nodes={0}\n", host);
  BOOST_TEST(levels_in(blocks) == "a0 b1 c1 d1 e1");
  BOOST_TEST(levels_in(blocks + "BlockSizes=18,36,72") == "a0 b1 c2 d2 e3");
  BOOST_TEST(levels_in("BlockSizes=18,72\n" + blocks) == "a0 b1 c1 d1 e2");
  BOOST_TEST(network_is_refused(blocks + "BlockSizes=18,54", "not 18 times a power of two"));
  BOOST_TEST(network_is_refused(blocks + "SwitchName=s Nodes=f", "both switches and blocks"));
  BOOST_TEST(network_is_refused("RingName=r Nodes=a,b", "is a ring"));
}

BOOST_AUTO_TEST_CASE(included_files_are_read_and_may_not_loop) {
  const order::NetworkChoices files{.read_included = [](std::string_view name) {
    return name == "more" ? "SwitchName=t Nodes=b" : "include " + std::string(name);
  }};
  BOOST_TEST(levels_in("SwitchName=s Nodes=a\nInclude more", files) == "a0 b1");
  BOOST_TEST(network_is_refused("Include again", "includes itself", files));
}

BOOST_AUTO_TEST_CASE(what_a_tree_cannot_hold_is_noted) {
  BOOST_TEST(mentions(notes_of("SwitchName=s Nodes=a,b\nSwitchName=t Nodes=b,c"), "not a tree"));
  BOOST_TEST(mentions(
      notes_of("SwitchName=s Nodes=a LinkSpeed=1\nSwitchName=t Nodes=b LinkSpeed=2"), "LinkSpeed"));
}

BOOST_AUTO_TEST_CASE(yaml_gives_the_default_topology_or_the_one_named) {
  BOOST_TEST(levels_in(several_topologies) == "a0 b0 c1 d1");
  BOOST_TEST(mentions(notes_of(several_topologies), "the default topology 'switches'"));
  BOOST_TEST(levels_in(several_topologies, {"racks"}) == "a0 b1 c2 d2");
  BOOST_TEST(!order::parse_network(several_topologies, {"none"}).has_value());
  BOOST_TEST(network_is_refused(several_topologies, "is a ring", {"round"}));
  BOOST_TEST(network_is_refused(several_topologies, "is a torus", {"cube"}));
  BOOST_TEST(network_is_refused(several_topologies, "there is no topology 'x'", {"x"}));
  BOOST_TEST(network_is_refused("- topology: t\n  tre: {}", "line 2: there is no key 'tre'"));
  BOOST_TEST(network_is_refused("- topology: [t", "not YAML"));
  BOOST_TEST(network_is_refused("SwitchName=s Nodes=a", "this is not one", {"racks"}));
}

BOOST_AUTO_TEST_CASE(yaml_aliases_cannot_multiply_a_file) {
  std::string chain = "- &a0 []\n";
  for (int link = 1; link < 1000; ++link) chain += fmt::format("- &a{} [*a{}]\n", link, link - 1);
  BOOST_TEST(network_is_refused(chain, "nested too deeply"));
  BOOST_TEST(network_is_refused("- topology: " + std::string(300, 'x'), "more than 255 bytes"));
}

BOOST_AUTO_TEST_CASE(hosts_that_share_any_rail_are_one_group) {
  // b lacks its second cable.
  const std::string text =
      fabric({{"a mlx5_0", "b mlx5_0"},
              {"a mlx5_1", "e mlx5_1"},
              {"c mlx5_0", "MT4129 ConnectX7 Mellanox Technologies"},
              {"c mlx5_1", "d HCA-2", "Mellanox Technologies Aggregation Node"}});
  BOOST_TEST(levels_in(text) == "a0 b0 e0 c1 d1");
  BOOST_TEST(notes_of(text) == "1 adapter without the name of a host is left out");
  BOOST_TEST(network_is_refused(text + "[2]\t\"S-9\"[1]\n", "cut short"));
  BOOST_TEST(network_is_refused(text + "hello there\n", "not a line that ibnetdiscover prints"));
  BOOST_TEST(network_is_refused(fabric({{"localhost mlx5_0"}}), "no adapter has the name"));
}

BOOST_AUTO_TEST_CASE(kubernetes_labels_of_each_known_kind_name_the_switches) {
  for (const auto& keys :
       {std::pair("fabric.topograph.run/tier-1", "fabric.topograph.run/tier-0"),
        {"network.topology.nvidia.com/spine", "network.topology.nvidia.com/leaf"},
        {"topology.k8s.aws/network-node-layer-2", "topology.k8s.aws/network-node-layer-3"},
        {"cloud.google.com/gce-topology-block", "cloud.google.com/gce-topology-subblock"},
        {"oci.oraclecloud.com/host.network_block_id", "oci.oraclecloud.com/host.rack_id"},
        {"network.topology.nvidia.com/leaf", "nvidia.com/gpu.clique"}}) {
    const auto under = [&](const char* upper, const char* lower) {
      return Labels{{keys.first, upper}, {keys.second, lower}};
    };
    const auto nodes =
        node_list({under("x", "u.1"), under("x", "u.1"), under("x", "u.2"), under("y", "v.1")});
    BOOST_TEST(levels_in(nodes.dump()) == "a0 b0 c1 d2");
  }
}

BOOST_AUTO_TEST_CASE(kubernetes_nodes_that_cannot_serve_are_named) {
  const Labels rack{{"rack", "1"}, {"nvidia.com/gpu.clique", "u.1"}};
  auto nodes = node_list({rack, rack, {{"rack", "2"}}, {}, rack});
  nodes["items"][1]["spec"]["unschedulable"] = true;
  BOOST_TEST(levels_in(nodes.dump(), {.node_labels = {"rack"}}) == "a0 c1 e0");
  BOOST_TEST(mentions(notes_of(nodes.dump()), "left out: c, d"));
  BOOST_TEST(mentions(notes_of(nodes.dump()), "only if you name them: b"));
  BOOST_TEST(network_is_refused(nodes.dump(), "the label 'row'", {.node_labels = {"row"}}));
  BOOST_TEST(network_is_refused(node_list({{{"rack", "1"}}}).dump(), "--node-labels"));
  BOOST_TEST(network_is_refused("{}", "not what kubectl get nodes -o json prints"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
