#include <rankfit/testing/sources.hpp>

#include "api/machine/chosen_topology.hpp"
#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"

namespace rankfit::tests {
namespace {

const std::string address_hints = R"(<system version="1">
 <cpu numaid="0" affinity="cc"><pci busid="0000:00:06.0"/></cpu>
 <cpu numaid="1" affinity="33">
  <pci busid="ffff:ff:01.0" class="0x060400" link_speed="8 GT/s" link_width="16">
   <pci busid="0000:00:07.0"/><pci busid="0000:00:08.0"/><pci busid="0000:00:09.0"/>
  </pci>
 </cpu>
</system>)";

/// A guest whose two GPUs and NIC are on one flat bus, with no NUMA node.
struct CloudNode : FakeSysfs {
  CloudNode() {
    add_device("pci0000:00/0000:00:07.0", "030200 10de 20b0", -1);
    add_verbs(add_device("pci0000:00/0000:00:08.0", "020000 1d0f efa0", -1), "efa_0", "4: ACTIVE",
              "100 Gb/sec", "Unknown");
    write(hint_file, address_hints);
  }

  [[nodiscard]] std::string near_cpus() const {
    const Topology machine = load();
    return spelt(
        {machine.gpus().at(0).location.near_cpus, machine.gpus().at(1).location.near_cpus});
  }

  std::string first_gpu = add_device("pci0000:00/0000:00:06.0", "030200 10de 20b0", -1);
  std::string hint_file = "var/run/nvidia-topologyd/virtualTopology.xml";
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hints, CloudNode)

BOOST_AUTO_TEST_CASE(the_file_places_the_devices_among_the_machines_cores) {
  const Topology machine = load();
  BOOST_TEST(machine.facts().cores.size() == 4U);
  BOOST_TEST(near_cpus() == "0-1,4-5 2-3,6-7");
  BOOST_TEST(path_words(machine, "00:07.0", "efa_0") == "PIX 0");
  BOOST_TEST(mentions(path_words(machine, "00:06.0", "efa_0"), "SYS"));
  BOOST_TEST(machine.locate(GpuId::parse("00:09.0"))->numa.value() == 1);
  BOOST_TEST(mentions(machine.facts().notes.at(0), "places 3 devices"));
}

BOOST_AUTO_TEST_CASE(a_guest_with_one_node_takes_the_masks) {
  remove(node_folder + "node1");
  write(node_folder + "node0/cpulist", "0-7");
  BOOST_TEST(near_cpus() == "2-3,6-7 0-1,4-5");
}

BOOST_AUTO_TEST_CASE(a_kernel_that_knows_the_numa_nodes_gets_only_the_switches) {
  write(first_gpu + "numa_node", "1");
  write("sys/devices/pci0000:00/0000:00:07.0/numa_node", "0");
  BOOST_TEST(near_cpus() == "2-3,6-7 0-1,4-5");
  BOOST_TEST(path_words(load(), "00:07.0", "efa_0") == "PIX 0");
}

BOOST_AUTO_TEST_CASE(a_bad_file_that_nobody_named_is_a_note) {
  write(hint_file, address_hints.substr(0, 60));
  BOOST_TEST(near_cpus().empty());
  BOOST_TEST(mentions(load().facts().notes.at(0), "is not used: malformed XML"));
}

BOOST_AUTO_TEST_CASE(a_capture_keeps_the_file) {
  const TempDir saved;
  capture_chosen_topology(root(), saved.path());
  BOOST_TEST(load_topology(saved.path()).gpus().at(1).location.numa.value() == 1);
}

BOOST_AUTO_TEST_CASE(a_rank_may_see_a_gpu_that_the_file_lists_only_by_address) {
  const Topology machine = load_text(address_hints);
  const GpuId id = GpuId::parse("00:07.0");
  BOOST_TEST((testing::FakeDeviceSource(machine, {id}).visible_gpus().gpus.at(0).id == id));
  BOOST_TEST(machine.locate(id)->numa.value() == 1);
  BOOST_TEST(fails_with(ErrorKind::input, "no GPU 0000:00:0a.0",
                        [&] { testing::FakeDeviceSource(machine, {GpuId::parse("00:0a.0")}); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
