#include <rankfit/testing/presets.hpp>
#include <set>

#include "backends/topology_source/xml.hpp"
#include "formats/svg/machine_svg.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

std::size_t labels(const pugi::xml_document& drawing, const std::string& start) {
  return drawing.select_nodes(("//text[starts-with(., '" + start + "')]").c_str()).size();
}

/// The fills of the box that the first label with this text is on.
std::vector<std::string> fills_under(const pugi::xml_document& drawing, const std::string& text) {
  pugi::xml_node at = drawing.select_node(("//text[. = '" + text + "']").c_str()).node();
  BOOST_REQUIRE_MESSAGE(at, "no label is " << text);
  while (!at.child("rect")) at = at.parent();
  std::vector<std::string> fills;
  for (const pugi::xml_node rect : at.children("rect")) {
    fills.emplace_back(rect.attribute("fill").value());
  }
  std::erase(fills, "none");
  return fills;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(drawing)

BOOST_AUTO_TEST_CASE(every_part_of_every_preset_is_drawn) {
  for (const std::string_view name : testing::preset_names()) {
    const Topology machine = testing::preset(name);
    const pugi::xml_document svg = parse_xml(machine_svg(machine));
    BOOST_TEST(labels(svg, "Socket ") == machine.packages().size());
    BOOST_TEST(labels(svg, "NUMA ") == machine.domains().size());
    BOOST_TEST(labels(svg, "GPU ") == machine.gpus().size());
    BOOST_TEST(labels(svg, "NIC ") == machine.nics().size());
    BOOST_TEST(svg.select_nodes("//text[@text-anchor='middle']").size() ==
               machine.cores().size() + machine.gpus().size());
    BOOST_TEST(svg.select_nodes("//g[@class='ordinal']").size() == machine.gpus().size());
  }
}

BOOST_AUTO_TEST_CASE(a_switch_is_drawn_where_devices_share_one) {
  const auto switches = [](std::string_view name) {
    return labels(parse_xml(machine_svg(testing::preset(name))), "PCIe switch");
  };
  BOOST_TEST(switches("juwels-booster") == 4U);
  BOOST_TEST(switches("aurora") == 2U);
  BOOST_TEST(switches("frontier") == 0U);
}

BOOST_AUTO_TEST_CASE(links_are_arcs_or_one_bar) {
  const auto drawn = [](std::string_view name) {
    return parse_xml(machine_svg(testing::preset(name)));
  };
  const auto arcs = [](const pugi::xml_document& svg) {
    return svg.select_nodes("//path[contains(@d, 'C')]").size();
  };
  BOOST_TEST(arcs(drawn("dgx-1")) == 16U);
  BOOST_TEST(arcs(drawn("frontier")) == 12U);
  BOOST_TEST(labels(drawn("frontier"), "xGMI ") == 3U);
  BOOST_TEST(arcs(drawn("dgx-a100")) == 0U);
  BOOST_TEST(labels(drawn("dgx-a100"), "NVSwitch 300 GB/s") == 1U);
  BOOST_TEST(labels(drawn("two-socket"), "Links") == 0U);
}

BOOST_AUTO_TEST_CASE(what_a_rank_holds_has_its_colour) {
  const Topology machine = testing::preset("two-socket");
  const PlacedNic nic{"mlx5_0", machine.nics()[0].location.address()};
  const std::vector<Placement> ranks{{0, "a", 0, {2, 34}, {0}, {{machine.gpus()[0].id}}, {nic}},
                                     {1, "a", 1, {3}, {0}, {{machine.gpus()[1].id}}, {nic}},
                                     {2, "b", 0, {4}}};
  const pugi::xml_document svg = parse_xml(machine_svg(machine, ranks));
  const std::string first = fills_under(svg, "2").at(0);
  const std::string second = fills_under(svg, "3").at(0);
  BOOST_TEST((std::set{first, second, fills_under(svg, "4").at(0)}.size() == 3U));
  BOOST_TEST(fills_under(svg, "GPU 0000:13:00.0") == std::vector{first});
  const pugi::xpath_node_set dots = svg.select_nodes("//text[. = 'NIC mlx5_0']/../../circle/@fill");
  BOOST_REQUIRE(dots.size() == 2U);
  BOOST_TEST(dots[0].attribute().value() == first);
  BOOST_TEST(dots[1].attribute().value() == second);
  BOOST_TEST(labels(svg, "ranks 0-1") == 1U);
  BOOST_TEST(labels(svg, "rank 1") == 2U);  // on its GPU, and in the legend
  BOOST_TEST(labels(svg, "rank 2") == 0U);
}

BOOST_AUTO_TEST_CASE(faults_reserved_cores_and_ordinals_show) {
  const Topology machine = testing::preset("two-socket");
  const std::vector<Placement> ranks{{4, "a", 0, {2}, {0}, {{machine.gpus()[1].id, 7}}},
                                     {5, "a", 1, {3}, {0}}};
  const std::vector<Finding> findings{{"gpu-remote", Severity::warning, {4}},
                                      {"idle-cores", Severity::note, {4, 5}}};
  const pugi::xml_document svg = parse_xml(machine_svg(machine, ranks, {{33}, findings}));
  BOOST_TEST(labels(svg, "rank 4: gpu-remote") == 1U);
  BOOST_TEST(labels(svg, "rank 5:") == 0U);
  // Its core, its GPU, and its entry in the legend.
  BOOST_TEST(svg.select_nodes("//rect[@stroke='#cf222e']").size() == 3U);
  BOOST_TEST((std::set{fills_under(svg, "0").at(0), fills_under(svg, "1").at(0),
                       fills_under(svg, "2").at(0)}
                  .size() == 3U));
  const pugi::xpath_node_set ordinals = svg.select_nodes("//g[@class='ordinal']//text");
  BOOST_REQUIRE(ordinals.size() == 1U);
  BOOST_TEST(ordinals[0].node().child_value() == std::string("7"));
}

BOOST_AUTO_TEST_CASE(names_stay_text_and_a_lost_device_is_still_drawn) {
  MachineFacts facts = testing::preset("two-socket").facts();
  facts.name = "<script>&\x01";
  facts.nics[0].name = std::string(60, '<') + "é";
  facts.gpus[0].location = {};
  const pugi::xml_document svg = parse_xml(machine_svg(Topology(facts)));
  BOOST_TEST(svg.child("svg").child_value("title") == "<script>&\\x01");
  BOOST_TEST(labels(svg, "NIC <<<") == 1U);
  BOOST_TEST(labels(svg, "Near no single NUMA node") == 1U);
  BOOST_TEST(labels(svg, "GPU ") == 4U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
