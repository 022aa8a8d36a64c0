#include <fmt/format.h>

#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"

namespace rankfit::tests {
namespace {

Topology nccl_with(std::string_view from, std::string_view to) {
  return load_text(edited(nccl_sample, from, to));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(nccl)

BOOST_AUTO_TEST_CASE(names_cpus_but_not_cores) {
  const Topology machine = load_text(nccl_sample);
  BOOST_TEST(machine.cpus() == CpuSet::parse("0-3"));
  BOOST_TEST(!machine.knows_cores());
  BOOST_TEST(machine.facts().name == "machine");
  BOOST_TEST(nic_named(machine, "mlx5_0").megabits() == 200000);
}

BOOST_AUTO_TEST_CASE(a_second_switch_makes_pxb) {
  const std::string inner = R"(<pci busid="0000:02:00.0" link_speed="8 GT/s" link_width="8">7 )";
  const Topology machine =
      load_text(edited(edited(nccl_sample, "<gpu dev=\"0\"/>", "</pci>"), "<pci busid=\"0000:03",
                       inner + "<pci busid=\"0000:03"));
  BOOST_TEST(path_words(machine, "03:00.0", "mlx5_0") == "PXB 6000");
}

BOOST_AUTO_TEST_CASE(made_up_switches_on_one_bus_stay_apart) {
  const Topology machine = load_text(
      edited(edited(nccl_sample, "0000:01:00.0", "ffff:ff:01.0"), "0000:80:01", "ffff:ff:02"));
  BOOST_TEST(path_words(machine, "ffff:ff:02.0", "mlx5_0") == "SYS 12000");
}

BOOST_AUTO_TEST_CASE(two_nets_are_ports_of_one_nic) {
  const Topology machine = nccl_with("</nic>", R"(<net name="mlx5_1" port="2"/></nic>)");
  BOOST_TEST(machine.nics().size() == 1U);
  BOOST_TEST(machine.nics()[0].ports.size() == 2U);
  BOOST_TEST(machine.nics()[0].answers_to("mlx5_1"));
}

BOOST_AUTO_TEST_CASE(ethernet_cards_are_roce_only_with_verbs) {
  const std::string roce = edited(nccl_sample, "0x020700", "0x020000");
  BOOST_TEST(to_string(load_text(roce).nics().at(0).fabric) == "RoCE");
  BOOST_TEST(to_string(load_text(edited(roce, "mlx5_0", "eth0")).nics().at(0).fabric) ==
             "Ethernet");
}

BOOST_AUTO_TEST_CASE(rccl_has_amd_gpus_and_partitions) {
  const Topology machine =
      load_text(edited(edited(nccl_sample, R"(class="0x030200" vendor="0x10de")", ""),
                       "<gpu dev=\"0\"/>", R"(<gpu gcn="gfx942"/><gpu gcn="gfx942"/>)"));
  BOOST_TEST(gpu_ids(machine) == "0000:03:00.0/0 0000:03:00.0/1");
  BOOST_TEST(to_string(machine.gpus()[0].vendor) == "AMD");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_placed_is_mentioned) {
  const Topology hints = load_text(R"(<system><cpu numaid="0"><pci busid="0000:45:00.0">
      <pci busid="0000:4f:00.0"/></pci><nic><net name="lo"/></nic></cpu></system>)");
  const std::vector<std::string>& notes = hints.facts().notes;
  BOOST_TEST(mentions(notes.at(0), "'lo' has no PCI address"));
  BOOST_TEST(mentions(notes.at(1), "names no CPUs"));
  BOOST_TEST(mentions(notes.at(2), "no class for 1 PCI device"));
}

BOOST_AUTO_TEST_CASE(bad_files_are_refused_with_the_cause) {
  const auto refused = [](std::string_view from, std::string_view to, std::string_view words) {
    return text_is_refused(edited(nccl_sample, from, to), words);
  };
  BOOST_TEST(refused("0000:80:01.0", "0000:03:00.0", "two GPUs have the id 0000:03:00.0"));
  BOOST_TEST(refused("0000:80:01.0", "gpu1", "'gpu1' is not a PCI address"));
  BOOST_TEST(refused("\"16\"", "\"x16\"", "the link_width 'x16' of a <pci> is not a number"));
  BOOST_TEST(refused("0000000c", "2-3", "'2-3' is not a CPU mask"));
  BOOST_TEST(refused("numaid=\"1\"", "", "a <cpu> has no numaid"));
  BOOST_TEST(text_is_refused("<system/>", "holds no <cpu>"));
  BOOST_TEST(text_is_refused(
      R"(<system><cpu numaid="0" host_hash="1"/><cpu numaid="0" host_hash="2"/></system>)",
      "several hosts"));
}

BOOST_AUTO_TEST_CASE(limits_are_named) {
  std::string devices;
  for (int domain = 0; domain <= 4096; ++domain) {
    devices += fmt::format(R"(<pci busid="{:x}:00:00.0" class="0x030200"/>)", domain + 1);
  }
  BOOST_TEST(text_is_refused(edited(nccl_sample, "</system>", devices + "</system>"),
                             "limit of 4096 devices"));
  std::string nested;
  for (int level = 0; level < 256; ++level) nested = fmt::format("<pci>{}</pci>", nested);
  BOOST_TEST(text_is_refused("<system>" + nested + "</system>", "limit of 256 levels"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
