#include "base/text.hpp"
#include "tests/backends/device_source/fixtures.hpp"

namespace rankfit::tests {
namespace {

/// The device minors run against the PCI order, as they do on real machines.
struct ThreeNvidia : GpuFiles {
  ThreeNvidia() {
    add_nvidia("0000:03:00.0", 2);
    add_nvidia("0000:44:00.0", 0);
    add_nvidia("0000:84:00.0", 1);
  }
};

std::string denied_in(const VisibleGpus& answer) {
  VisibleGpus denied;
  for (const GpuId& id : answer.denied) denied.gpus.push_back({id});
  return ids_of(denied);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(files)

BOOST_FIXTURE_TEST_CASE(a_minor_is_not_an_ordinal, ThreeNvidia) {
  const auto answer =
      discover({{"CUDA_VISIBLE_DEVICES", "0"}, {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}});
  BOOST_REQUIRE(ids_of(answer) == "0000:03:00.0");
  BOOST_TEST(answer.gpus[0].uuid == nvidia_uuid(2));
  BOOST_TEST(!started_a_driver());
}

BOOST_FIXTURE_TEST_CASE(no_driver_starts_where_its_order_cannot_matter, ThreeNvidia) {
  for (const char* list : {"0,1,2", "GPU-1", ""}) {
    std::ignore = discover({{"CUDA_VISIBLE_DEVICES", list}});
    BOOST_TEST(!started_a_driver(), list);
  }
  BOOST_TEST(discover({}).gpus.size() == 3U);
  BOOST_TEST(!started_a_driver());
}

BOOST_FIXTURE_TEST_CASE(the_driver_is_asked_where_its_order_matters, ThreeNvidia) {
  const auto answer =
      discover({{"CUDA_VISIBLE_DEVICES", "0"}, {"STAND_IN_GPUS", "0000:84:00.0,0000:03:00.0"}});
  BOOST_TEST(ids_of(answer) == "0000:84:00.0");
  BOOST_TEST(mentions(answer.detail, "CUDA_DEVICE_ORDER"));

  add_nvidia("0000:c4:00.0", 3, "NVIDIA H100");
  BOOST_TEST(ids_of(discover({{"STAND_IN_GPUS", "0000:c4:00.0"}})) == "0000:c4:00.0");
}

BOOST_FIXTURE_TEST_CASE(the_driver_is_asked_about_mig_and_mps, ThreeNvidia) {
  std::ignore = discover({{"CUDA_MPS_PIPE_DIRECTORY", "/tmp/mps"}});
  BOOST_TEST(started_a_driver());
  root.write("proc/driver/nvidia/capabilities/gpu0/mig/gi1/ci0/access", "");
  BOOST_TEST(discover({{"STAND_IN_GPUS", "0000:44:00.0/0"}}).gpus.at(0).uuid.starts_with("MIG-"));
}

BOOST_FIXTURE_TEST_CASE(an_mps_server_is_found_in_its_default_folder, ThreeNvidia) {
  root.write("tmp/nvidia-mps/control", "");
  BOOST_TEST(ids_of(discover({{"STAND_IN_GPUS", "0000:44:00.0"}})) == "0000:44:00.0");
}

BOOST_FIXTURE_TEST_CASE(indexes_restart_inside_a_device_cgroup, ThreeNvidia) {
  remove("dev/nvidia2");
  remove("dev/nvidia0");
  add_nvidia("0000:01:00.0", 3, "NVIDIA A100", /*excluded=*/"Yes");
  for (const auto how : {DeviceDiscovery::files_first, DeviceDiscovery::driver}) {
    const auto answer =
        discover({{"CUDA_VISIBLE_DEVICES", "0"}, {"STAND_IN_GPUS", "0000:84:00.0"}}, how);
    BOOST_TEST(ids_of(answer) == "0000:84:00.0");
    BOOST_TEST(denied_in(answer) == "0000:03:00.0,0000:44:00.0");
    BOOST_TEST(started_a_driver() == (how == DeviceDiscovery::driver));
  }
}

BOOST_FIXTURE_TEST_CASE(amds_filters_stack_in_kfds_order, GpuFiles) {
  for (const char* address : {"0000:d1:00.0", "0000:c1:00.0", "0000:c6:00.0"}) add_amd(address);
  BOOST_TEST(ids_of(discover({})) == "0000:d1:00.0,0000:c1:00.0,0000:c6:00.0");
  BOOST_TEST(discover({{"ROCR_VISIBLE_DEVICES", "1"}, {"CUDA_VISIBLE_DEVICES", "1"}}).gpus.empty());
  const auto answer = discover({{"ROCR_VISIBLE_DEVICES", "0,2"},
                                {"HIP_VISIBLE_DEVICES", "1"},
                                {"CUDA_VISIBLE_DEVICES", "0"}});
  BOOST_REQUIRE(ids_of(answer) == "0000:c6:00.0");
  BOOST_TEST(answer.gpus[0].runtime_index == "2");
  BOOST_TEST(!started_a_driver());
}

BOOST_FIXTURE_TEST_CASE(amd_gpus_are_denied_by_kfd_or_by_their_device_file, GpuFiles) {
  for (const char* address : {"0000:c1:00.0", "0000:c6:00.0", "0000:d1:00.0"}) add_amd(address);
  remove("sys/class/kfd/kfd/topology/nodes/1/properties");
  remove("dev/dri/renderD129");
  const auto answer = discover({{"ROCR_VISIBLE_DEVICES", "0"}});
  BOOST_TEST(ids_of(answer) == "0000:d1:00.0");
  BOOST_TEST(denied_in(answer) == "0000:c6:00.0,0000:c1:00.0");
}

BOOST_FIXTURE_TEST_CASE(kfd_numbers_the_partitions_that_hip_shows, GpuFiles) {
  add_amd("0000:05:00.0", 0);
  add_amd("0000:05:00.0", 1);
  const Environment second{{"STAND_IN_GPUS", "0000:05:00.0/0,0000:05:00.0/1"},
                           {"ROCR_VISIBLE_DEVICES", "1"}};
  BOOST_TEST(ids_of(discover(second, DeviceDiscovery::driver)) == "0000:05:00.0/1");
  BOOST_TEST(started_a_driver());
  hip_library = "libabsent.so";
  BOOST_TEST(ids_of(discover(second, DeviceDiscovery::driver)) == "0000:05:00.0/1");
}

BOOST_FIXTURE_TEST_CASE(intel_tiles_are_named_as_the_hierarchy_names_them, GpuFiles) {
  add_intel("0000:18:00.0", 128, 2);
  add_intel("0000:42:00.0", 129, 2);
  const auto flat = discover({{"ZE_AFFINITY_MASK", "3"}});
  const auto composite =
      discover({{"ZE_AFFINITY_MASK", "1.1"}, {"ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE"}});
  BOOST_REQUIRE(ids_of(flat) == "0000:42:00.0/1");
  BOOST_REQUIRE(ids_of(composite) == "0000:42:00.0/1");
  BOOST_TEST(flat.gpus[0].runtime_index == "3");
  BOOST_TEST(composite.gpus[0].runtime_index == "1.1");
  remove("dev/dri/renderD128");
  BOOST_TEST(ids_of(discover({{"ZE_AFFINITY_MASK", "0"}})) == "0000:42:00.0/0");
}

BOOST_FIXTURE_TEST_CASE(an_integrated_gpu_comes_last_and_chooses_no_vendor, GpuFiles) {
  add_intel("0000:00:02.0", 140, 1);
  add_intel("0000:03:00.0", 141, 1);
  root.write("sys/bus/pci/devices/0000:03:00.0/class", "0x030000");
  BOOST_TEST(ids_of(discover({{"ZE_AFFINITY_MASK", "0"}})) == "0000:03:00.0");
  BOOST_TEST(ids_of(discover({{"ZE_AFFINITY_MASK", "0"},
                              {"ZE_ENABLE_PCI_ID_DEVICE_ORDER", "1"}})) == "0000:00:02.0");
  add_amd("0000:05:00.0");
  BOOST_TEST(ids_of(discover({})) == "0000:05:00.0");
}

BOOST_FIXTURE_TEST_CASE(the_commonest_vendor_is_used_even_when_its_gpus_are_hidden, ThreeNvidia) {
  add_amd("0000:05:00.0");
  BOOST_TEST(discover({}).gpus.size() == 3U);
  BOOST_TEST(discover({{"CUDA_VISIBLE_DEVICES", ""}}).gpus.empty());
  BOOST_TEST(ids_of(discover({}, DeviceDiscovery::files_first, Vendor::amd)) == "0000:05:00.0");
}

BOOST_FIXTURE_TEST_CASE(where_the_files_show_nothing_the_drivers_are_asked, GpuFiles) {
  root.write("dev/dxg", "");
  BOOST_TEST(ids_of(discover({{"STAND_IN_GPUS", "0000:03:00.0"}})) == "0000:03:00.0");
  cuda_library = hip_library;  // a broken CUDA does not hide AMD's GPUs
  BOOST_TEST((discover({{"STAND_IN_GPUS", "0000:03:00.0"}}).gpus.at(0).vendor == Vendor::amd));
  cuda_library = hip_library = "libabsent.so";
  const auto answer = discover({});
  BOOST_TEST((answer.state == DriverState::no_driver));
  BOOST_TEST(mentions(answer.detail, "no CUDA driver"));
  BOOST_TEST(mentions(answer.detail, "no HIP runtime"));
}

BOOST_AUTO_TEST_CASE(cuda_is_asked_wherever_it_could_find_an_unlisted_gpu) {
  const Environment one_gpu{{"STAND_IN_GPUS", "0000:03:00.0"}};
  for (const std::string device : {"nvidiactl", "dxg", "nvmap"}) {
    const GpuFiles files;
    files.root.write("dev/" + device, "");
    BOOST_TEST(files.discover(one_gpu).detail.starts_with(STAND_IN_CUDA), device);
  }
  for (const std::string variable : {"LD_LIBRARY_PATH", "LD_PRELOAD"}) {
    Environment variables = one_gpu;
    variables[variable] = "";
    BOOST_TEST(ids_of(GpuFiles().discover(variables)) == "0000:03:00.0", variable);
  }
  GpuFiles without_module;
  without_module.add_nvidia("0000:03:00.0", 0);
  std::filesystem::remove_all(without_module.root.path() / "proc");
  without_module.remove("dev/nvidia0");
  BOOST_TEST(ids_of(without_module.discover(one_gpu)) == "0000:03:00.0");
  BOOST_TEST(ids_of(GpuFiles().discover(one_gpu, DeviceDiscovery::driver)) == "0000:03:00.0");
}

BOOST_FIXTURE_TEST_CASE(no_runtime_is_loaded_without_a_device_that_it_could_use, GpuFiles) {
  const auto answer = discover({{"STAND_IN_GPUS", "0000:03:00.0"}});
  BOOST_TEST((answer.state == DriverState::no_driver));
  BOOST_TEST(mentions(answer.detail, "/sys/class/kfd is absent"));
  BOOST_TEST(!started_a_driver());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(files_corpus)

BOOST_FIXTURE_TEST_CASE(a_real_mi300_in_cpx_mode, GpuFiles) {
  const std::string archive = corpus_file("sysfs/amd-kfd-mi300-cpx.tar.gz");
  const std::filesystem::path kfd = root.path() / "sys/class/kfd/kfd";
  create_directories(kfd);
  const std::string unpack = fmt::format("tar xf {} -C {} --exclude=io_links", shell_word(archive),
                                         shell_word(kfd.string()));
  // NOLINTNEXTLINE(bugprone-command-processor): the test wrote this line
  BOOST_REQUIRE(std::system(unpack.c_str()) == 0);
  root.write("dev/kfd", "");
  for (int minor = 128; minor < 256; ++minor)
    root.write(fmt::format("dev/dri/renderD{}", minor), "");

  BOOST_TEST(ids_of(discover({{"ROCR_VISIBLE_DEVICES", "7,8"}})) ==
             "0000:05:00.0/7,0000:27:00.0/0");
  // The partitions of a GPU share its UUID, which therefore names none of them.
  const VisibleGpus all = discover({});
  BOOST_TEST(all.gpus.size() == 63U);  // the capture lacks one
  BOOST_TEST(discover({{"ROCR_VISIBLE_DEVICES", all.gpus.at(0).uuid}}).gpus.empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
