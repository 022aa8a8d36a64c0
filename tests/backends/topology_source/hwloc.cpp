#include <fmt/format.h>
#include <pthread.h>

#include <atomic>
#include <csignal>
#include <rankfit/paths.hpp>
#include <thread>

#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"

namespace rankfit::tests {
namespace {

Topology hwloc_with(std::string_view from, std::string_view to) {
  return load_text(edited(hwloc_sample, from, to));
}

std::string crashing_sample() { return edited(hwloc_sample, " complete_cpuset=\"0x3\"", ""); }

}  // namespace

BOOST_AUTO_TEST_SUITE(hwloc)

BOOST_AUTO_TEST_CASE(reads_names_and_marks_speeds_as_captured) {
  const Topology machine = load_text(hwloc_sample);
  BOOST_TEST(machine.facts().name == "node7");
  BOOST_TEST(spelt(machine.facts().cores) == "0-1 2-3");
  BOOST_TEST(machine.gpus().at(0).name == "A100");
  BOOST_TEST(machine.gpus().at(0).uuid == "GPU-0a");
  BOOST_TEST(machine.gpus().at(0).location.chain.at(0).link.captured);
  BOOST_TEST(machine.gpus().at(1).location.host_bridge == "0000:80");
  BOOST_TEST(nic_named(machine, "mlx5_0").answers_to("ib0"));
}

BOOST_AUTO_TEST_CASE(speeds_are_scaled_to_nccl_rates) {
  for (const auto& [speed, mbps] : {std::pair{"0.000000", 0},
                                    {"4.000000", 3000},
                                    {"8.000000", 6000},
                                    {"3.938462", 3000},
                                    {"31.5", 24000},
                                    {"63.015385", 48000},
                                    {"121.000000", 96000}}) {
    BOOST_TEST(path_words(hwloc_with("31.507692", speed), "03:00.0", "mlx5_0") ==
               fmt::format("PIX {}", mbps));
  }
}

BOOST_AUTO_TEST_CASE(the_way_that_a_file_was_saved_changes_nothing) {
  for (const std::string& text :
       {edited(hwloc_sample, "\n", "\r\n"), edited(hwloc_sample, "\"", "'"),
        edited(hwloc_sample, "<object ", "<!-- a note --><object\n\t"),
        edited(hwloc_sample, "</object>", "stray text</object>"),
        edited(hwloc_sample, "node7", "n&#9;&amp;\xff"),
        edited(hwloc_sample, "0000:03:00.0", "03:00.0"), "\xef\xbb\xbf\n" + hwloc_sample}) {
    const Topology machine = load_text(text);
    BOOST_TEST(gpu_ids(machine) == "0000:03:00.0 0000:80:01.0");
    BOOST_TEST(path_words(machine, "03:00.0", "mlx5_0") == "PIX 24000");
  }
}

BOOST_AUTO_TEST_CASE(a_32_bit_domain_is_kept) {
  BOOST_TEST(gpu_ids(hwloc_with("0000:80:01.0", "10001:80:01.0")) == "0000:03:00.0 10001:80:01.0");
}

BOOST_AUTO_TEST_CASE(disallowed_cpus_stay_in_the_machine) {
  const Topology machine = hwloc_with(R"(allowed_cpuset="0xf")", R"(allowed_cpuset="0x3")");
  BOOST_TEST(machine.cpus() == CpuSet::parse("0-3"));
  BOOST_TEST(machine.allowed_cpus() == CpuSet::parse("0-1"));
  BOOST_TEST(machine.gpus().at(1).location.numa.value() == 1);
}

BOOST_AUTO_TEST_CASE(partitions_and_tiles) {
  const auto with_entries = [](std::string_view ids, const std::string& entries) {
    return load_text(edited(edited(hwloc_sample, "0302 [10de:20b0]", ids), "\"15.753846\">",
                            "\"15.753846\">" + entries));
  };
  const auto entry = [](std::string_view name, std::string_view inside) {
    return fmt::format(R"(<object type="OSDev" name="{}" osdev_type="1">{}</object>)", name,
                       inside);
  };
  const std::string no_uuid = R"(<info name="AMDUUID" value="0000000000000000"/>)";
  const Topology amd =
      with_entries("1200 [1002:74a0]", entry("rsmi1", no_uuid) + entry("rsmi2", ""));
  BOOST_TEST(gpu_ids(amd) == "0000:03:00.0 0000:80:01.0/0 0000:80:01.0/1");
  BOOST_TEST(amd.gpus().at(1).uuid.empty());
  const Topology intel =
      with_entries("0380 [8086:0bd6]", entry("ze0", entry("ze0.0", "") + entry("ze0.1", "")));
  BOOST_TEST(gpu_ids(intel) == gpu_ids(amd));
}

BOOST_AUTO_TEST_CASE(nic_kinds_and_states) {
  BOOST_TEST(to_string(hwloc_with("0207 [", "0200 [").nics().at(0).fabric) == "RoCE");
  BOOST_TEST(to_string(hwloc_with("0207 [15b3:101b]", "0200 [17db:0501]").nics().at(0).fabric) ==
             "Slingshot");
  BOOST_TEST(!hwloc_with(R"(value="4")", R"(value="1")").nics().at(0).usable());
}

BOOST_AUTO_TEST_CASE(what_libhwloc_would_misread_is_refused) {
  const auto refused = [](std::string_view from, std::string_view to, std::string_view words) {
    return text_is_refused(edited(hwloc_sample, from, to), words);
  };
  BOOST_TEST(refused("0000:80:01.0", "0000:80", "machine.xml: '0000:80' is not a PCI address"));
  BOOST_TEST(refused("0302 [10de:20b0]", "GPU", "the pci_type 'GPU"));
  BOOST_TEST(refused(" cpuset=\"0x8\"", " cpuset=\"eight\"", "'eight' is not a mask"));
  BOOST_TEST(refused(" cpuset=\"0x8\"", " cpuset=\"0x1\"", "not all its parent's"));
  BOOST_TEST(refused("os_index=\"3\"", "os_index=\"4000000000\"", "limit of 65536 CPUs"));
  BOOST_TEST(refused("\"Machine\"", "\"System\"", "not one Machine"));
  BOOST_TEST(refused("version=\"2.0\"", "version=\"4.0\"", "hwloc XML version 4.0"));
  BOOST_TEST(text_is_refused("<topology/>", "holds no objects"));
}

// hwloc 2.9 crashes on this file; a later one may reject it instead.
BOOST_AUTO_TEST_CASE(a_crash_of_libhwloc_is_an_error) {
  BOOST_TEST(text_is_refused(crashing_sample(), "machine.xml: libhwloc "));
}

BOOST_AUTO_TEST_CASE(works_in_a_program_that_has_threads_and_ignores_children) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const TempDir folder;
  const std::string file = folder.write("machine.xml", hwloc_sample);
  std::atomic<std::size_t> gpus = 0;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int round = 0; round < 5; ++round) gpus += load_topology(file).gpus().size();
      });
    }
  }
  BOOST_TEST(gpus == 40U);
  BOOST_TEST(text_is_refused(crashing_sample(), "libhwloc "));
  std::signal(SIGCHLD, before);
}

BOOST_AUTO_TEST_CASE(the_caller_does_not_fork) {
  static int forks = 0;
  ::pthread_atfork([] { ++forks; }, nullptr, nullptr);
  BOOST_TEST(load_text(hwloc_sample).gpus().size() == 2U);
  BOOST_TEST(load_topology("synthetic:core:2 pu:1").cpus().size() == 2);
  BOOST_TEST(text_is_refused(crashing_sample(), "libhwloc "));
  BOOST_TEST(forks == 0);
}

BOOST_AUTO_TEST_CASE(any_character_may_be_in_an_attribute) {
  for (const auto& [written, meant] :
       {std::pair{"&lt;BAD&gt;", "<BAD>"}, std::pair{"a/>b", "a/>b"},
        std::pair{"&#62;&amp;gt;", ">&gt;"}, std::pair{"&quot;&apos;é", "\"'é"}}) {
    BOOST_TEST(hwloc_with("node7", written).facts().name == meant);
    const std::string subtype = fmt::format("subtype=\"{}&#9;\" name=\"nvml0\"", written);
    BOOST_TEST(hwloc_with("name=\"nvml0\"", subtype).gpus().at(0).name == "A100");
  }
}

BOOST_AUTO_TEST_CASE(memory_has_the_kind_that_hwloc_names) {
  const auto beside_node_0 = [](std::string_view subtype) {
    std::string text = edited(hwloc_sample, "nodeset=\"0x3\"", "nodeset=\"0x7\"");
    text = edited(text, "<object type=\"NUMANode\" os_index=\"0\"",
                  fmt::format(R"(<object type="NUMANode" os_index="2" {} cpuset="0x3" )"
                              R"(complete_cpuset="0x3" nodeset="0x4" complete_nodeset="0x4" )"
                              R"(local_memory="4096"/><object type="NUMANode" os_index="0")",
                              subtype));
    const Topology machine = load_text(text);
    return fmt::format("{} {}", machine.memory_of({0}).size(), machine.hbm_of({0}).size());
  };
  BOOST_TEST(beside_node_0("") == "2 0");
  BOOST_TEST(beside_node_0("subtype=\"HBM\"") == "1 1");
  BOOST_TEST(beside_node_0("subtype=\"CXL-DRAM\"") == "1 0");
  BOOST_TEST(beside_node_0("subtype=\"SPM\"") == "1 0");
}

BOOST_AUTO_TEST_CASE(hwloc_variables_have_no_say) {
  ::setenv("HWLOC_SYNTHETIC", "pu:3", 1);
  ::setenv("HWLOC_COMPONENTS", "synthetic,stop", 1);
  BOOST_TEST(load_text(hwloc_sample).cpus().size() == 4);
  ::unsetenv("HWLOC_SYNTHETIC");
  ::unsetenv("HWLOC_COMPONENTS");
}

BOOST_AUTO_TEST_CASE(synthetic_machines) {
  const Topology machine = load_topology("synthetic:package:2 numa:1 core:2 pu:2(indexes=2*4:1*2)");
  BOOST_TEST(spelt(machine.facts().cores) == "0,4 1,5 2,6 3,7");
  BOOST_TEST(machine.domains().size() == 2U);
  BOOST_TEST(fails_with(ErrorKind::input, "'synthetic:cores:many': not an hwloc description",
                        [] { load_topology("synthetic:cores:many"); }));
  for (const char* huge : {"pack:300 core:300 pu:1", "pu:18446744073709551617", "pu:0x10001",
                           "pu:2(indexes=0,65536)"}) {
    BOOST_TEST(fails_with(ErrorKind::input, "limit of 65536 CPUs",
                          [&] { load_topology(std::string("synthetic:") + huge); }));
  }
}

// Naming the PUs' order, though it is the default, makes libhwloc build the whole machine.
BOOST_AUTO_TEST_CASE(a_large_synthetic_machine_is_what_libhwloc_would_build) {
  for (const std::string shape :
       {"pack:3 numa:5 l3:2(size=4096) l2:7 core:1 pu:3", "pack:3 [numa] [numa] core:105 pu:2",
        "pack:3 [numa] l3:5 [numa] core:21 pu:2", "pack:1 core:210 pu:3"}) {
    const MachineFacts scaled = load_topology("synthetic:" + shape).facts();
    const MachineFacts whole = load_topology("synthetic:" + shape + "(indexes=1*630)").facts();
    for (const auto level : {&MachineFacts::cores, &MachineFacts::packages,
                             &MachineFacts::l2_caches, &MachineFacts::l3_caches}) {
      BOOST_TEST(spelt(scaled.*level) == spelt(whole.*level));
    }
    BOOST_TEST(std::ranges::equal(scaled.numa_nodes, whole.numa_nodes, [](auto& one, auto& other) {
      return one.id == other.id && one.cpus == other.cpus;
    }));
  }
  BOOST_TEST(load_topology("synthetic:pack:64 core:512 pu:2").cores().size() == 32768U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
