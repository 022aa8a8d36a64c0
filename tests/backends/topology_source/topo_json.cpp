// The JSON of rankfit topo as a source. tests/cli/topo/round_trip.sh compares plans.

#include <rankfit/testing/presets.hpp>

#include "formats/documents/topo_document.hpp"
#include "tests/backends/topology_source/samples.hpp"
#include "tests/support/machines.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(topo_json)

BOOST_AUTO_TEST_CASE(what_no_preset_has_comes_back_too) {
  MachineFacts facts = with_gpus(machine_of({.packages = 2, .threads = 2}), {0, 0, {}, 1, 1});
  facts.name = "odd";
  facts.allowed = CpuSet::parse("1-14");
  facts.isolated_cpus = {3};
  facts.cpu_quota = 2.5;
  facts.efficiency_cpus = {7, 15};
  facts.gpus[0].mig = true;
  facts.gpus[0].id.partition = 2;
  facts.gpus[1].location.c2c_mbps = 7;
  facts.gpus[1].location.stated_paths = {{facts.gpus[2].id.pci, PathType::sys}};
  facts.gpus[3].vendor = facts.gpus[4].vendor = Vendor::amd;
  facts.gpu_links = {{facts.gpus[3].id, facts.gpus[4].id, 50'000, LinkKind::xgmi, 1}};
  facts.nics = {nic_at("a", slot(0, {9})), nic_at("b", slot(0, {10}))};
  facts.nics[0].data_direct = slot(1, {11});
  facts.nics[1].physical_function = facts.nics[0].location.address();
  facts.other_accelerators = {{{0, 12}, "FPGA"}};
  facts.unidentified_devices = {slot(1, {13})};
  facts.notes = {"A note."};
  facts.assumptions = {"A guess."};

  const std::string json = topo_document(Topology(facts), "json");
  const Topology machine = load_text(json);
  BOOST_TEST(topo_document(machine, "json") == json);
  BOOST_TEST(topo_document(load_text("```json\n" + json + "```\n"), "json") == json);
  BOOST_TEST(machine.gpus().at(0).mig);
  BOOST_TEST(machine.facts().cpu_quota.value() == 2.5);
  BOOST_TEST(machine.link_mbps(facts.gpus[3].id, facts.gpus[4].id) == 50'000);
  BOOST_TEST(machine.nics().at(0).data_direct.value().numa.value() == 1);
  BOOST_TEST(machine.locate({{0, 13}})->numa.value() == 1);
  BOOST_TEST(machine.cores().back().efficiency);
  BOOST_TEST(machine.facts().notes == facts.notes);
}

BOOST_AUTO_TEST_CASE(a_bad_field_is_named) {
  const std::string json = topo_document(testing::preset("two-socket"), "json");
  const auto refused = [&](std::string_view from, std::string_view to, std::string_view words) {
    return text_is_refused(edited(json, from, to), words);
  };
  BOOST_TEST(refused("\"schema\": 1", "\"schema\": 2", "the schema is 2"));
  BOOST_TEST(refused("\"core_cpus\"", "\"other\"", "rankfit 0.2 and earlier"));
  BOOST_TEST(refused("\"uuid\"", "\"UUID\"", "gpus[0].uuid is missing"));
  BOOST_TEST(refused("\"mbps\":24000", "\"mbps\":-1", "gpus[0].location.chain[0].mbps must be"));
  BOOST_TEST(refused("InfiniBand", "Myrinet", "nics[0].fabric is 'Myrinet'"));
  BOOST_TEST(refused("\"numa\":1", "\"numa\":0", "gpus[2].numa does not agree"));
  BOOST_TEST(refused("\"usable\":true", "\"usable\":false", "nics[0].usable does not agree"));
  BOOST_TEST(refused("\"cores\": 32", "\"cores\": 16", "cores does not agree"));
  BOOST_TEST(text_is_refused(json.substr(0, json.size() / 2), "this is not JSON"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
