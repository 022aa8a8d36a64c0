#include <rankfit/testing/presets.hpp>

#include "cli/topo/topo.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

struct EditedMachine {
  [[nodiscard]] std::string table() const { return cli::topo_table(Topology(facts)); }

  MachineFacts facts = testing::preset("two-socket").facts();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(remarks, EditedMachine)

BOOST_AUTO_TEST_CASE(a_sound_machine_has_none) {
  BOOST_TEST(topo_remarks(Topology(facts)).empty());
}

BOOST_AUTO_TEST_CASE(a_degraded_link) {
  facts.gpus[1].location.chain[0].link.trained_width = 4;
  BOOST_TEST(mentions(table(), "GPU 0000:14:00.0: 0000:14:00.0 has 16 lanes and uses only 4"));
  BOOST_TEST(mentions(topo_document(Topology(facts), "json"), "\"degraded\":true"));
}

BOOST_AUTO_TEST_CASE(another_vendor) {
  facts.gpus[0].vendor = Vendor::amd;
  BOOST_TEST(mentions(table(), "3 GPUs"));
  BOOST_TEST(mentions(table(), "also has AMD GPUs, used only if --gpus names them: 0000:13:00.0"));
}

BOOST_AUTO_TEST_CASE(no_cores_a_cpuset_and_a_port_that_is_down) {
  facts.cores.clear();
  facts.allowed = CpuSet::parse("1-7");
  facts.nics[0].ports[0].state = PortState::down;
  BOOST_TEST(mentions(table(), "lists no cores"));
  BOOST_TEST(mentions(table(), "Allowed CPUs: 1-7"));
  BOOST_TEST(mentions(table(), "down"));
  BOOST_TEST(mentions(table(), "mlx5_1 SYS"));
}

BOOST_AUTO_TEST_CASE(nothing_is_left_out_in_silence) {
  facts.gpus[0].pci_class = 0x0300;
  facts.gpus[0].pci_device = 0x1fb0;
  facts.gpus[1].name = "Tesla T4";
  facts.nics[1].ports[0].megabits = 100'000;
  facts.other_accelerators = {{PciAddress::parse("3b:00.0"), "FPGA"}};
  facts.isolated_cpus = {3};
  for (const char* words :
       {"3 GPUs", "also has the GPU 0000:13:00.0", "of different models",
        "--nics names them: mlx5_1", "the FPGA at 0000:3b:00.0", "Isolated CPUs: 3"}) {
    BOOST_TEST(mentions(table(), words));
  }
}

BOOST_AUTO_TEST_CASE(a_name_cannot_drive_the_terminal) {
  facts.name = facts.nics[0].name = facts.gpus[0].name = "\x1b[2J";
  BOOST_TEST(table().find('\x1b') == std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
