#include <fmt/format.h>

#include <rankfit/paths.hpp>

#include "api/machine/chosen_topology.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "base/posix/files.hpp"
#include "tests/backends/topology_source/fake_sysfs.hpp"

namespace rankfit::tests {
namespace {

const std::string a100 = "030200 10de 20b0";
const std::string connectx = "020700 15b3 101b";
const std::string first_switch = "pci0000:00/0000:00:01.0/0000:01:00.0/";

/// A GPU and an HCA behind one switch on node 0.
struct SwitchedNode : FakeSysfs {
  SwitchedNode() { add_verbs(hca, "mlx5_0", "4: ACTIVE", "200 Gb/sec (4X HDR)", "InfiniBand"); }

  void add_kfd_node(int node, int location, std::string_view serial) const {
    write(fmt::format("sys/class/kfd/kfd/topology/nodes/{}/properties", node),
          fmt::format("cpu_cores_count 0\nsimd_count {}\nlocation_id {}\ndomain 2\n"
                      "drm_render_minor {}\nhive_id 777\nunique_id {}",
                      location == 0 ? 0 : 152, location, 128 + node, serial));
  }

  void add_nvidia_entry(std::string_view address, int minor, std::string_view uuid,
                        std::string_view excluded = "No") const {
    write(fmt::format("proc/driver/nvidia/gpus/{}/information", address),
          fmt::format("Model: \t\t NVIDIA A100\nGPU UUID: \t {}\nBus Location: \t {}\n"
                      "Device Minor: \t {}\nGPU Excluded:\t {}",
                      uuid, address, minor, excluded));
  }

  [[nodiscard]] std::string path() const { return path_words(load(), "03:00.0", "mlx5_0"); }

  std::string gpu = add_device(first_switch + "0000:02:00.0/0000:03:00.0", a100, 0);
  std::string hca = add_device(first_switch + "0000:02:01.0/0000:04:00.0", connectx, 0);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sysfs_devices, SwitchedNode)

BOOST_AUTO_TEST_CASE(paths_follow_the_folders) {
  add_device(first_switch + "0000:02:02.0/0000:05:00.0/0000:06:00.0/0000:07:00.0", a100, 0);
  add_device("pci0000:00/0000:00:02.0/0000:10:00.0", a100, 0);
  add_device("pci0000:80/0000:80:01.0/0000:81:00.0", a100, 1);
  write(add_device("pci0000:90/0000:90:01.0", a100, -1) + "local_cpulist", "0-7");
  const Topology machine = load();
  BOOST_TEST(path() == "PIX 24000");
  BOOST_TEST(path_words(machine, "07:00.0", "mlx5_0") == "PXB 24000");
  BOOST_TEST(path_words(machine, "10:00.0", "mlx5_0") == "PHB 24000");
  BOOST_TEST(path_words(machine, "81:00.0", "mlx5_0") == "SYS 24000");
  BOOST_TEST(path_words(machine, "90:01.0", "mlx5_0") == "DIS 24000");
  BOOST_TEST(machine.gpus().at(0).location.host_bridge == "0000:00");
}

BOOST_AUTO_TEST_CASE(link_speeds_of_old_and_new_kernels) {
  for (const auto& [words, mbps] : {std::pair{"2.5 GT/s", 3000},
                                    {"5 GT/s", 6000},
                                    {"5.0 GT/s PCIe", 6000},
                                    {"8 GT/s", 12000},
                                    {"Unknown speed", 12000},
                                    {"32.0 GT/s PCIe", 24000},
                                    {"", 0}}) {
    write(gpu + "max_link_speed", words);
    BOOST_TEST(path() == fmt::format("PIX {}", mbps));
  }
  write(gpu + "max_link_speed", "Unknown");
  write(gpu + "max_link_width", "255");
  BOOST_TEST(path() == "PIX 0");
}

BOOST_AUTO_TEST_CASE(an_unreadable_attribute_is_unknown) {
  remove(gpu + "max_link_width");
  write(gpu + "max_link_width/x", "reading a folder fails");
  remove(gpu + "numa_node");
  BOOST_TEST(path() == "PIX 0");
  BOOST_TEST(!load().gpus().at(0).location.numa.has_value());
  write(gpu + "local_cpus", "cc");
  BOOST_TEST(load().gpus().at(0).location.numa.value() == 1);
}

BOOST_AUTO_TEST_CASE(a_narrow_link_is_degraded_unless_the_slot_is_as_narrow) {
  write(gpu + "current_link_width", "8");
  BOOST_TEST(degraded_hop(load().gpus().at(0).location) != nullptr);
  write(gpu + "../max_link_width", "8");
  BOOST_TEST(degraded_hop(load().gpus().at(0).location) == nullptr);
  BOOST_TEST(path() == "PIX 12000");
}

BOOST_AUTO_TEST_CASE(wide_domains_and_hyper_v) {
  add_device("pci0000:00/0000:00:0e.0/pci10001:80/10001:80:05.0/10001:81:00.0", a100, 0);
  add_device("LNXSYSTM:00/VMBUS:01/47505500-0001/pci0001:00/0001:00:00.0", a100, 1);
  const Topology machine = load();
  BOOST_TEST(gpu_ids(machine) == "0000:03:00.0 0001:00:00.0 10001:81:00.0");
  BOOST_TEST(machine.gpus()[1].location.chain.size() == 1U);
  BOOST_TEST(machine.gpus()[1].location.host_bridge == "0001:00");
  BOOST_TEST(machine.gpus()[2].location.chain.size() == 2U);
}

BOOST_AUTO_TEST_CASE(what_is_neither_gpu_nor_nic) {
  int slot = 0x10;
  for (const char* ids : {"030000 1a03 2000", "068000 10de 1af1", "120000 8086 0b2b",
                          "028000 8086 24fb", "030000 8086 46a6"}) {
    add_device(fmt::format("pci0000:00/0000:00:{:x}.0", slot++), ids, 0);
  }
  BOOST_TEST(load().facts().gpus.size() == 1U);
  BOOST_TEST(load().nics().size() == 1U);
}

BOOST_AUTO_TEST_CASE(every_fabric_with_its_name_state_and_rate) {
  int slot = 0x10;
  const auto add = [&](const char* ids) {
    return add_device(fmt::format("pci0000:00/0000:00:{:x}.0", slot++), ids, 0);
  };
  const auto add_interface = [&](const std::string& folder, const char* state, const char* speed) {
    write(folder + "/operstate", state);
    write(folder + "/speed", speed);
  };
  add_verbs(add("020700 15b3 101b"), "mlx5_1", "4: ACTIVE", "100 Gb/sec (4X EDR)", "Ethernet");
  add_verbs(add("028000 15b3 1003"), "mlx4_0", "1: DOWN", "2.5 Gb/sec (1X SDR)", "InfiniBand");
  add_verbs(add("020000 1d0f efa1"), "rdmap0s18", "4: ACTIVE", "100 Gb/sec (4X EDR)", "Unknown");
  add_verbs(add("020800 8086 24f0"), "hfi1_0", "2: INIT", "100 Gb/sec (4X EDR)", "InfiniBand");
  const std::string slingshot = add("020000 17db 0501");
  write(slingshot + "cxi/cxi0/dev", "234:0");
  add_interface(slingshot + "net/hsn0", "up", "200000");
  add_interface(add("020000 8086 1521") + "net/eno1", "down", "-1");
  add_interface(add("020000 1af4 1041") + "virtio3/net/eth0", "up", "-1");
  add("020000 8086 1533");

  const Topology machine = load();
  std::string found;
  for (const Nic& nic : machine.nics()) {
    found +=
        fmt::format("{} {} {} {}\n", nic.name, to_string(nic.fabric), nic.usable(), nic.megabits());
  }
  BOOST_TEST(found ==
             "mlx5_1 RoCE true 100000\nmlx4_0 InfiniBand false 0\nrdmap0s18 EFA true 100000\n"
             "hfi1_0 Omni-Path false 0\ncxi0 Slingshot true 200000\neno1 Ethernet false 0\n"
             "eth0 Ethernet true 0\n0000:00:17.0 Ethernet true 0\nmlx5_0 InfiniBand true 200000\n");
  BOOST_TEST(nic_named(machine, "mlx4_0").ports.at(0).megabits == 2500);
  BOOST_TEST(nic_named(machine, "cxi0").answers_to("hsn0"));
}

BOOST_AUTO_TEST_CASE(a_virtual_function_yields_to_its_physical_one) {
  const std::string function = add_device(first_switch + "0000:02:01.0/0000:04:00.1", connectx, 0);
  add_verbs(function, "mlx5_1", "4: ACTIVE", "200 Gb/sec (4X HDR)", "InfiniBand");
  link(function + "physfn", "../0000:04:00.0");
  const Topology machine = load();
  BOOST_TEST(to_string(nic_named(machine, "mlx5_1").physical_function.value()) == "0000:04:00.0");
  BOOST_TEST(default_nics(machine).size() == 1U);
}

BOOST_AUTO_TEST_CASE(the_nvidia_driver_adds_uuids_and_mig_instances) {
  add_nvidia_entry("0000:03:00.0", 6, "GPU-5ec2e7");
  add_nvidia_entry("0000:41:00.0", 0, "GPU-abcdef");
  add_nvidia_entry("0000:42:00.0", 1, R"(GPU-????????-????)");
  add_nvidia_entry("0000:43:00.0", 2, "GPU-123456", "Yes");
  add_device("pci0000:40/0000:43:00.0", a100, 0);
  for (const char* instance : {"gi13/ci0", "gi2/ci0", "gi2/ci1"}) {
    write(fmt::format("proc/driver/nvidia/capabilities/gpu0/mig/{}/access", instance), "");
  }
  const Topology machine = load();
  BOOST_TEST(gpu_ids(machine) ==
             "0000:03:00.0 0000:41:00.0/0 0000:41:00.0/1 0000:41:00.0/2 0000:42:00.0");
  BOOST_TEST(machine.gpus()[0].name == "NVIDIA A100");
  BOOST_TEST(machine.gpus()[0].uuid == "GPU-5ec2e7");
  BOOST_TEST(machine.gpus()[1].uuid.empty());
  BOOST_TEST((machine.gpus()[1].mig && !machine.gpus()[0].mig));
  BOOST_TEST(machine.gpus()[4].uuid.empty());
  BOOST_TEST(mentions(machine.facts().notes.at(0), "excludes the GPU 0000:43:00.0"));
  BOOST_TEST(nvidia_gpus(sysfs::Tree(root())).at(1).mig_instances == 3U);
}

BOOST_AUTO_TEST_CASE(a_scan_keeps_the_machine_once_the_nvidia_driver_knows_its_uuids) {
  const sysfs::Tree tree(root());
  sysfs::Scan scan;
  const auto uuid = [&] {
    return scan.machine([&] { return read_machine(tree, scan); }).gpus.at(0).uuid;
  };
  add_nvidia_entry("0000:03:00.0", 0, R"(GPU-????????-????)");
  add_nvidia_entry("0000:43:00.0", 1, R"(GPU-????????-????)", "Yes");
  BOOST_TEST(uuid().empty());
  add_nvidia_entry("0000:03:00.0", 0, "GPU-5ec2e7");
  BOOST_TEST(scan.nvidia_gpus(tree).at(0).uuid == "GPU-5ec2e7");
  BOOST_TEST(uuid() == "GPU-5ec2e7");
  add_nvidia_entry("0000:03:00.0", 0, "GPU-abcdef");
  BOOST_TEST(uuid() == "GPU-5ec2e7");
}

BOOST_AUTO_TEST_CASE(kfd_lists_partitions_in_its_own_order) {
  add_device("pci0002:00/0002:05:00.0", "120000 1002 74a1", 1);
  add_device("pci0002:00/0002:01:00.1", "120000 1002 74b5", 0);
  write(add_device("pci0002:00/0002:07:00.0", "120000 1002 74a1", 1) + "current_compute_partition",
        "CPX");
  add_kfd_node(0, 0, "0");
  add_kfd_node(2, 0x500, "16404946649897475633");
  add_kfd_node(3, 0x501, "16404946649897475633");
  add_kfd_node(10, 0x101, "0");    // a real PCI function
  add_kfd_node(11, 0x700, "255");  // the cgroup hides its other partitions
  const std::vector<sysfs::KfdGpu> gpus = kfd_gpus(sysfs::Tree(root()));
  std::string found;
  for (const sysfs::KfdGpu& each : gpus) {
    found += fmt::format("{} {} {}\n", to_string(each.id), each.render_minor.value(), each.uuid);
  }
  BOOST_TEST(found == fmt::format("0002:05:00.0/0 130 GPU-{0:x}\n0002:05:00.0/1 131 GPU-{0:x}\n"
                                  "0002:01:00.1 138 \n0002:07:00.0/0 139 GPU-00000000000000ff\n",
                                  16404946649897475633ULL));
  BOOST_TEST(load().gpu(GpuId::parse("0002:05:00.0/1")).location.numa.value() == 1);
}

BOOST_AUTO_TEST_CASE(intel_tiles_under_either_driver) {
  const std::string i915 = add_device("pci0000:18/0000:18:00.0", "038000 8086 0bd6", 0);
  const std::string xe = add_device("pci0000:42/0000:42:00.0", "038000 8086 0bd6", 1);
  add_device("pci0000:6c/0000:6c:00.0", "038000 8086 0bda", 1);
  for (const int tile : {0, 1}) {
    write(fmt::format("{}drm/card1/gt/gt{}/id", i915, tile), "");
    write(fmt::format("{}tile{}/gt0", xe, tile), "");
  }
  BOOST_TEST(gpu_ids(load()) ==
             "0000:18:00.0/0 0000:18:00.0/1 0000:42:00.0/0 0000:42:00.0/1 0000:6c:00.0");
}

BOOST_AUTO_TEST_CASE(a_capture_replays_without_what_identifies_the_machine) {
  add_nvidia_entry("0000:03:00.0", 0, "GPU-5ec2e7");
  add_kfd_node(2, 0x500, "5552717");
  write(hca + "infiniband/mlx5_0/node_guid", "5ec2e7");
  write(hca + "net/enx0a0b0c5ec2e7/address", "0a:0b:0c:5e:c2:e7");
  write("proc/self/cpuset", "/job");
  write("proc/mounts", "5ec2e7:/home /home nfs rw 0 0\nnone /cg cgroup2 rw 0 0");
  write("cg/job/cpuset.cpus.effective", "2-3");
  const TempDir saved;
  capture_chosen_topology(root(), saved.path());

  const Topology replay = load_topology(saved.path());
  BOOST_TEST(path_words(replay, "03:00.0", "mlx5_0") == path());
  BOOST_TEST(replay.facts().gpus.size() == 2U);
  BOOST_TEST(replay.gpus().at(0).uuid.starts_with("GPU-"));
  BOOST_TEST(replay.allowed_cpus() == CpuSet::parse("2-3"));
  std::string everything;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(saved.path())) {
    everything += entry.path().lexically_relative(saved.path());
    if (entry.is_regular_file() && entry.file_size() > 1)
      everything += read_input_file(entry.path());
  }
  for (const char* secret : {"5ec2e7", "5e:c2:e7", "5552717", "hive_id"}) {
    BOOST_TEST(everything.find(secret) == everything.npos, secret);
  }
  BOOST_TEST(fails_with(ErrorKind::input, "new or empty folder",
                        [&] { capture_chosen_topology(root(), saved.path()); }));
}

BOOST_AUTO_TEST_CASE(a_nic_whose_device_file_cannot_be_opened_is_left_out) {
  const std::string other = add_device("pci0000:70/0000:70:01.0/0000:71:00.0", connectx, 0);
  add_verbs(other, "mlx5_1", "4: ACTIVE", "200 Gb/sec (4X HDR)", "InfiniBand");
  write(hca + "/infiniband_verbs/uverbs0/dev", "231:192");
  write(other + "/infiniband_verbs/uverbs1/dev", "231:193");
  // A tree without dev/ says nothing of access.
  BOOST_TEST(load().nics().size() == 2U);
  write("dev/null", "");
  BOOST_TEST(load().nics().empty());
  write("dev/infiniband/uverbs1", "");
  BOOST_TEST(load().nics().size() == 1U);
  BOOST_TEST(load().nics().at(0).name == "mlx5_1");
  BOOST_TEST(mentions(load().facts().notes.back(), "cannot open are left out: mlx5_0."));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
