#include "core/compare/compare.hpp"

#include <fmt/format.h>

#include <rankfit/testing/presets.hpp>

#include "backends/topology_source/sysfs/cgroup.hpp"
#include "base/text.hpp"
#include "formats/documents/topo_document.hpp"
#include "tests/backends/topology_source/fake_sysfs.hpp"

namespace rankfit::tests {
namespace {

/// "warning 3: 7 of 8 GPUs are present", with a line for each finding.
std::string lines_of(const Comparison& comparison) {
  std::string text;
  for (const Finding& finding : comparison.findings) {
    add_item(text, "\n",
             fmt::format("{} {}: {}", to_string(finding.severity), number_ranges(finding.ranks),
                         finding.message));
  }
  return text;
}

MachineFacts healthy_dgx() {
  MachineFacts facts = testing::preset("dgx-a100").facts();
  facts.condition = {"EPYC 7742", 1024 * 1024, "550.54", "", false, true};
  for (const Gpu& gpu : facts.gpus) facts.condition.devices[gpu.id.pci] = {true, 12};
  for (Nic& nic : facts.nics) nic.ports = {{1, PortState::up, 200'000}};
  return facts;
}

struct Fleet {
  [[nodiscard]] Comparison compare(const MachineFacts* expected = nullptr) const {
    std::vector<ExaminedNode> list;
    list.reserve(nodes.size());
    for (const MachineFacts& node : nodes)
      list.push_back(examined(fmt::format("n{}", list.size()), Topology(node)));
    if (expected == nullptr) return compare_nodes(list);
    const ExaminedNode good = examined("good", Topology(*expected));
    return compare_nodes(list, &good);
  }
  [[nodiscard]] std::string verdict() const { return lines_of(compare()); }

  /// What is said of the last node after the change, which is then undone.
  std::string after(const std::function<void(MachineFacts&)>& change) {
    change(nodes.back());
    std::string said = verdict();
    nodes.back() = healthy_dgx();
    return said;
  }

  std::vector<MachineFacts> nodes = std::vector(4, healthy_dgx());
};

DeviceCondition& first_gpu(MachineFacts& node) {
  return node.condition.devices[node.gpus[0].id.pci];
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(comparisons, Fleet)

BOOST_AUTO_TEST_CASE(each_fault_is_one_sentence_without_what_follows_from_it) {
  const auto says = [&](std::string_view words, const std::function<void(MachineFacts&)>& change) {
    BOOST_TEST(after(change) == fmt::format("warning 3: {}", words));
  };
  BOOST_TEST(verdict().empty());
  says("7 of 8 GPUs are present", [](auto& node) { node.gpus.pop_back(); });
  says("11 of 12 InfiniBand NICs are present", [](auto& node) { node.nics.pop_back(); });
  says("11 of 12 InfiniBand ports are up (mlx5_3 is down)",
       [](auto& node) { node.nics[3].ports[0].state = PortState::down; });
  says("11 of 12 InfiniBand ports are up (mlx5_3 is down)",
       [](auto& node) { node.nics[3].ports = {}; });
  says("the InfiniBand rate of mlx5_1 is 100 Gb/s, not 200",
       [](auto& node) { node.nics[1].ports[0].megabits = 100'000; });
  says("GPU 0000:07:00.0 has 10 active NVLinks, not 12", [](auto& node) {
    first_gpu(node).active_nvlinks = 10;
    node.switch_links[0].count = 10;
  });
  says("7 of 8 GPUs have a working NVLink fabric (0000:07:00.0 is cut off)",
       [](auto& node) { first_gpu(node).fabric_failed = true; });
  says("the GPU driver does not start (error 18)", [](auto& node) {
    node.condition.devices.clear();
    node.condition.driver_failure = "error 18";
  });
  says("992 of 1024 GiB of memory are present",
       [](auto& node) { node.condition.memory_mebibytes -= 32 * 1024; });
  says("the GPUs' IOMMU is translating, not passing through",
       [](auto& node) { node.condition.iommu_translates = true; });
  says("the module nvidia_peermem is not loaded",
       [](auto& node) { node.condition.has_peermem = false; });
  says("the NUMA nodes have 1+2+0+1+0+2+0+2 GPUs, not 0+2+0+2+0+2+0+2", [](auto& node) {
    node.gpus[0].location.near_cpus = {};
    node.gpus[0].location.numa = 0;
  });
}

BOOST_AUTO_TEST_CASE(what_a_job_or_a_source_hides_is_no_fault) {
  const auto is_silent = [&](const std::function<void(MachineFacts&)>& change) {
    BOOST_TEST(after(change) == "");
  };
  is_silent([](auto& node) { node.allowed = CpuSet::parse("0-3"); });
  is_silent([](auto& node) { node.condition.memory_mebibytes -= 4096; });
  is_silent([](auto& node) {
    node.condition = {};
    node.switch_links.clear();
    for (Nic& nic : node.nics) nic.ports = {};
  });
  is_silent([](auto& node) {
    first_gpu(node).active_nvlinks.reset();
    node.switch_links.erase(node.switch_links.begin());
  });
  is_silent([](auto& node) {
    node.nics.resize(2);
    node.condition.closed_nics = 8;
  });
  is_silent([](auto& node) {
    for (int number = 20; Nic & nic : node.nics) nic.name = fmt::format("ibp{}", --number);
    node.nics.push_back({.name = "eth9", .location = {.chain = {{{9, 1}, {}}}}});
  });
}

BOOST_AUTO_TEST_CASE(a_port_that_no_node_has_cabled_is_not_the_one_that_failed) {
  for (MachineFacts& node : nodes) node.nics[5].ports[0].state = PortState::down;
  nodes[1].nics[2].ports[0].state = PortState::down;
  nodes[2].nics[7].ports[0].state = PortState::down;
  nodes.insert(nodes.end(), 2, nodes[0]);
  std::swap(nodes[3].nics[5].ports, nodes[3].nics[4].ports);
  BOOST_TEST(verdict() ==
             "warning 1: 10 of 11 InfiniBand ports are up (mlx5_2 is down)\n"
             "warning 2: 10 of 11 InfiniBand ports are up (mlx5_7 is down)");
}

BOOST_AUTO_TEST_CASE(a_surplus_a_tie_and_another_driver_are_notes) {
  BOOST_TEST(after([](auto& node) { node.condition.memory_mebibytes *= 2; }) ==
             "note 3: 2048 instead of 1024 GiB of memory are present");
  BOOST_TEST(after([](auto& node) { node.condition.driver_version = "570.1"; }) ==
             "note 3: the GPU driver's version is 570.1, not 550.54");
  nodes[0].gpus.pop_back();
  nodes[1].gpus.pop_back();
  BOOST_TEST(verdict().starts_with("note 0-1: 7 of 8 GPUs are present; compared with n"));
  BOOST_TEST(compare().faulty_nodes().empty());
  const std::vector<int> variants = compare().variants();
  BOOST_TEST(
      (variants[0] == variants[1] && variants[1] != variants[2] && variants[2] == variants[3]));
}

BOOST_AUTO_TEST_CASE(a_node_that_lacks_a_device_sets_no_standard_for_the_others) {
  nodes.pop_back();
  nodes[0].gpus.erase(nodes[0].gpus.begin());
  first_gpu(nodes[1]).active_nvlinks = 6;
  BOOST_TEST(compare().faulty_nodes() == std::vector({0, 1}));
}

BOOST_AUTO_TEST_CASE(only_nodes_with_the_same_models_are_compared) {
  nodes[3].condition.cpu_model = "EPYC 7402";
  nodes[3].gpus.pop_back();
  nodes[2].condition.cpu_model.clear();
  nodes[2].nics.pop_back();
  const Comparison comparison = compare();
  BOOST_TEST(comparison.kinds.at(0).nodes == std::vector({0, 1, 2}));
  BOOST_TEST(comparison.faulty_nodes() == std::vector({2}));
  BOOST_TEST(comparison.findings.back().code == "node-alone");
}

BOOST_AUTO_TEST_CASE(an_expected_node_catches_what_all_share_and_another_model) {
  const MachineFacts good = healthy_dgx();
  for (MachineFacts& node : nodes) node.nics.pop_back();
  nodes[3].gpus.clear();
  BOOST_TEST(mentions(lines_of(compare(&good)), "warning 0-2: 11 of 12 InfiniBand NICs"));
  BOOST_TEST(mentions(lines_of(compare(&good)), "warning 3: it has EPYC 7742 and no GPU, not"));
}

BOOST_AUTO_TEST_CASE(json_keeps_all_that_is_compared) {
  first_gpu(nodes[0]) = {false, 3, true};
  nodes[0].condition.devices[nodes[0].nics[0].location.address()].megatransfers = 2500;
  nodes[1].condition.driver_failure = "error 9";
  nodes[2].condition.closed_nics = 1;
  nodes[2].nics.pop_back();
  const std::string before = verdict();
  for (MachineFacts& node : nodes) node = read_topo_document(topo_document(Topology(node), "json"));
  BOOST_TEST(!before.empty());
  BOOST_TEST(verdict() == before);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(conditions, FakeSysfs)

BOOST_AUTO_TEST_CASE(files_tell_the_models_the_memory_and_a_nics_slowest_link) {
  BOOST_TEST(load().facts().condition.memory_mebibytes == 0);
  write("proc/cpuinfo", "processor\t: 0\nmodel\t\t: 143\nmodel name\t: Xeon(R) 8480+\n");
  write(node_folder + "node0/meminfo", "\nNode 0 MemTotal:       2097152 kB\nNode 0 MemFree: 1 kB");
  write(node_folder + "node1/meminfo", "Node 1 MemTotal: 1048576 kB");
  const std::string nic = add_device("pci0000:00/0000:00:01.0/0000:01:00.0", "020700 15b3 1021", 0);
  write(nic + "/current_link_speed", "32.0 GT/s PCIe");
  write("sys/devices/pci0000:00/0000:00:01.0/current_link_speed", "2.5 GT/s PCIe");
  const NodeCondition condition = load().facts().condition;
  BOOST_TEST(condition.cpu_model == "Xeon(R) 8480+");
  BOOST_TEST(condition.memory_mebibytes == 3072);
  BOOST_TEST(condition.devices.at({0, 1}).megatransfers == 2500);
}

BOOST_AUTO_TEST_CASE(a_gpu_that_a_container_does_not_list_still_has_its_driver) {
  add_device("pci0000:00/0000:00:01.0/0000:01:00.0", "030200 10de 20b0", 0);
  const std::string gpu = add_device("pci0000:00/0000:00:02.0/0000:02:00.0", "030200 10de 20b0", 0);
  const auto has_driver = [&] {
    NodeCondition condition = load().facts().condition;
    return condition.devices[{0, 2}].has_driver;
  };
  BOOST_TEST(!has_driver().has_value());
  link("sys/devices/pci0000:00/0000:00:02.0/driver", "../../../bus/pci/drivers/pcieport");
  BOOST_TEST((has_driver() == false));
  write("proc/driver/nvidia/gpus/0000:01:00.0/information", "Device Minor: 0");
  BOOST_TEST((has_driver() == false));
  link(gpu + "/driver", "../../../../bus/pci/drivers/nvidia");
  BOOST_TEST((has_driver() == true));
  for (const std::string other : {"vfio-pci", "pci-stub", "pciback", "nouveau"}) {
    std::filesystem::remove(std::filesystem::path(root()) / gpu / "driver");
    link(gpu + "/driver", "../../../../bus/pci/drivers/" + other);
    BOOST_TEST((has_driver() == false), other);
  }
}

BOOST_AUTO_TEST_CASE(the_tightest_memory_limit_counts_without_cached_files) {
  write("proc/self/cgroup", "0::/job/step");
  write("proc/mounts", "cgroup2 /sys/fs/cgroup cgroup2 rw 0 0");
  write("sys/fs/cgroup/job/step/memory.max", "max");
  BOOST_TEST(!sysfs::cgroup_free_memory(sysfs::Tree(root())).has_value());
  write("sys/fs/cgroup/job/memory.max", "1000");
  write("sys/fs/cgroup/job/memory.stat", "anon 300\nfile 650\nshmem 50\nanon_thp 0");
  BOOST_TEST((sysfs::cgroup_free_memory(sysfs::Tree(root())) == 650U));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
