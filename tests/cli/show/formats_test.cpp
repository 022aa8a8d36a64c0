#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "base/text.hpp"
#include "cli/show/render.hpp"
#include "formats/svg/machine_svg.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

constexpr const char* odd_name = "a\"'<b>&\x1b[2J\n: #";

/// One rank whose host, GPU and NIC have the odd name.
struct OddNames {
  OddNames() {
    MachineFacts facts = testing::preset("juwels-booster").facts();
    facts.name = facts.nics.front().name = odd_name;
    for (Gpu& gpu : facts.gpus) gpu.name = odd_name;
    const Topology topology(facts);
    const RankReport rank{{.process = {odd_name, {6, 7, 54}, topology.allowed_cpus()},
                           .devices = testing::FakeDeviceSource(topology).visible_gpus(),
                           .threads = {{6, 54}, {7}},
                           .nics = {odd_name}}};
    AuditRequest request{.machine_source = odd_name};
    request.given.set({"verbose", "true"});
    job.nodes = {{odd_name, {0}, job.intern(lay_out_node(topology, {rank}, request))}};
    job.pictures[0] = machine_svg(topology, plan_of(job.layouts[0], job.nodes[0]).ranks);
    job.mpi_library = odd_name;
  }

  [[nodiscard]] std::string as(const std::string& format) const {
    std::string text = cli::render_report(job, {.format = format});
    BOOST_TEST(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\n'; }));
    return text;
  }

  JobReport job;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(formats, OddNames)

BOOST_AUTO_TEST_CASE(names_stay_text_in_the_table) {
  const std::string table = as("table");
  BOOST_TEST(table.starts_with(printable(odd_name) + ": 1 rank\n"));
  for (const std::string_view line : split(table, '\n')) BOOST_TEST(line.size() <= 100U, line);
}

BOOST_AUTO_TEST_CASE(names_stay_text_in_json) {
  const nlohmann::json rank = nlohmann::json::parse(as("json"))["ranks"][0];
  BOOST_TEST(rank["host"].get<std::string>() == odd_name);
  BOOST_TEST(rank["nics"][0]["name"].get<std::string>() == odd_name);
  BOOST_TEST(rank["visible_gpus"][3]["name"].get<std::string>() == odd_name);
  BOOST_TEST(rank["threads"][0]["cpus"].dump() == "[6,54]");
}

BOOST_AUTO_TEST_CASE(names_stay_text_in_yaml) {
  const YAML::Node rank = YAML::Load(as("yaml"))["ranks"][0];
  BOOST_TEST(rank["host"].as<std::string>() == odd_name);
  BOOST_TEST(rank["nics"][0]["name"].as<std::string>() == odd_name);
  BOOST_TEST(rank["visible_gpus"][3]["name"].as<std::string>() == odd_name);
  BOOST_TEST(rank["threads"][0]["cpus"][1].as<int>() == 54);
}

BOOST_AUTO_TEST_CASE(the_picture_has_the_drawing_and_the_tables_own_text) {
  pugi::xml_document svg;
  BOOST_REQUIRE(svg.load_string(as("svg").c_str()));
  BOOST_TEST(svg.select_nodes("//b").empty());
  BOOST_TEST(svg.select_nodes("/svg/svg").size() == 1U);
  std::string lines;
  for (const pugi::xpath_node& text : svg.select_nodes("/svg/g/text")) {
    lines.append(text.node().text().get()) += '\n';
  }
  std::string table = as("table");
  table.erase(table.find("\n\n"), 1);  // between the node and the footer
  BOOST_TEST(lines == table);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
