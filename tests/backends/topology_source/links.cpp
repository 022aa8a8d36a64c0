#include <fmt/format.h>

#include <cstdlib>

#include "api/machine/chosen_topology.hpp"
#include "backends/topology_source/nvml/nvml.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"
#include "tests/support/machines.hpp"

namespace rankfit::tests {
namespace {

/// An NCCL file with two GPUs, of which the first has these attributes and links.
std::string nccl_with_links(std::string_view attributes, std::string_view links) {
  const std::string gpu = fmt::format("<gpu {}>{}</gpu>", attributes, links);
  return edited(nccl_sample, "<gpu dev=\"0\"/>", gpu);
}

/// Three GPUs on the buses 1 to 3, as the stand-in NVML links them.
Topology asked_of_nvml(const char* links, const char* version = "",
                       const std::string& library = STAND_IN_NVML) {
  ::setenv("STAND_IN_GPUS", "0000:01:00.0,0000:02:00.0,0000:03:00.0", 1);
  ::setenv("STAND_IN_NVLINKS", links, 1);
  ::setenv("STAND_IN_NVLINK_VERSION", version, 1);
  MachineFacts facts = with_gpus(machine_of({}), {0, 0, 0});
  read_nvml_links(facts, library);
  return Topology(facts);
}

struct KfdNode : FakeSysfs {
  /// `links` has the node, weight and bandwidth of each xGMI link.
  void add_gpu(int node, int location, const std::vector<std::array<int, 3>>& links) const {
    const std::string folder = fmt::format("sys/class/kfd/kfd/topology/nodes/{}/", node);
    write(folder + "properties", fmt::format("simd_count 8\nlocation_id {}", location));
    write(folder + "io_links/0/properties", "type 2\nnode_to 1\nweight 20\nmax_bandwidth 32000");
    for (int index = 1; const auto& [to, weight, mbps] : links) {
      write(fmt::format("{}io_links/{}/properties", folder, index++),
            fmt::format("type 11\nnode_to {}\nweight {}\nmin_bandwidth {}\nmax_bandwidth {}", to,
                        weight, std::min(mbps, 50'000), mbps));
    }
  }

  [[nodiscard]] std::string replayed_links() const {
    const TempDir saved;
    capture_chosen_topology(root(), saved.path());
    return link_words(load_topology(saved.path()));
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(links)

BOOST_AUTO_TEST_CASE(nccl_gives_counts_and_the_model_gives_the_rate) {
  const std::string direct = R"(<nvlink target="0000:80:01.0" count="2" tclass="0x030200"/>)";
  const auto words = [](const std::string& text) { return link_words(load_text(text)); };
  BOOST_TEST(words(nccl_with_links("sm=\"60\"", direct)) == "0-1 NVLink 40000 x2");
  BOOST_TEST(words(nccl_with_links("sm=\"90\"", direct)) == "0-1 NVLink 50000 x2");
  BOOST_TEST(words(nccl_with_links("sm=\"100\"", direct)) == "0-1 NVLink 100000 x2");
  BOOST_TEST(words(nccl_with_links("gcn=\"gfx942\"", edited(direct, "nvlink", "xgmi"))) ==
             "0-1 xGMI 128000 x2");
  BOOST_TEST(words(nccl_with_links("", R"(<nvlink target="0006:00:00.0" count="3" )"
                                       R"(tclass="0x068001"/><c2c bw="44712" count="10"/>)"))
                 .empty());
  BOOST_TEST(text_is_refused(nccl_with_links("", edited(direct, "\"2\"", "\"-2\"")), "count -2"));
}

BOOST_AUTO_TEST_CASE(nccl_links_gpus_through_a_hidden_switch) {
  const std::string link = R"(<nvlink target="fffffff:ffff:ff" count="18" tclass="0x068000"/>)";
  const std::string text = edited(nccl_with_links("", link), R"("8 GT/s" link_width="16"/>)",
                                  R"("8 GT/s"><gpu>)" + link + "</gpu></pci>");
  BOOST_TEST(link_words(load_text(text)) == "0-1 NVSwitch 450000 x18");
}

BOOST_AUTO_TEST_CASE(nvml_tells_peers_switches_and_processors_apart) {
  BOOST_TEST(link_words(asked_of_nvml("0-2x12")) == "0-2 NVLink 300000 x12");
  BOOST_TEST(link_words(asked_of_nvml("0-1x2,0-cpux2,2-cpux2", "1")) == "0-1 NVLink 40000 x2");
  BOOST_TEST(link_words(asked_of_nvml("1-switchx18,2-switchx17", "7")) ==
             "1-2 NVSwitch 850000 x17");
  BOOST_TEST(link_words(asked_of_nvml("0-hiddenx12,1-hiddenx12")) == "0-1 NVSwitch 300000 x12");
  BOOST_TEST(link_words(asked_of_nvml("0-1x4", "5")) == "0-1 NVLink 56248 x4");
  BOOST_TEST(asked_of_nvml("").facts().notes.empty());
}

BOOST_AUTO_TEST_CASE(a_gpu_in_mig_mode_without_instances_is_set_aside) {
  ::setenv("STAND_IN_MIG_MODE", "1", 1);
  const Topology machine = asked_of_nvml("");
  ::unsetenv("STAND_IN_MIG_MODE");
  BOOST_TEST(gpu_ids(machine) == "0000:01:00.0 0000:03:00.0");

  const FakeSysfs capture;
  for (const char* path : {"pci0000:00/0000:01:00.0", "pci0000:00/0000:02:00.0"})
    capture.add_device(path, "030200 10de 20b0", 0);
  capture.write(sysfs::nvlinks_file, sysfs::nvlinks_text(machine.facts()));
  BOOST_TEST(gpu_ids(capture.load()) == "0000:01:00.0");
  BOOST_TEST(mentions(capture.load().facts().other_accelerators.at(0).description, "MIG mode"));
}

BOOST_AUTO_TEST_CASE(a_domain_needs_a_working_fabric_on_every_gpu) {
  const auto domain = [](const char* fabric, std::size_t gpus = 3, unsigned model = 0) {
    ::setenv("STAND_IN_GPUS", "0000:01:00.0,0000:02:00.0,0000:03:00.0", 1);
    ::setenv("STAND_IN_FABRIC", fabric, 1);
    MachineFacts facts = with_gpus(machine_of({}), {0, 0, 0});
    facts.gpus.resize(gpus);
    for (Gpu& gpu : facts.gpus) gpu.pci_device = model;
    read_nvml_links(facts, STAND_IN_NVML);
    ::unsetenv("STAND_IN_FABRIC");
    return facts.nvlink_domain;
  };
  const std::string rack = "abababab-abab-abab-abab-abababababab.32766";
  BOOST_TEST(domain("3:0:171:32766") == rack);
  BOOST_TEST(domain("3:0:171:32766", 1) == rack);
  for (const char* fabric : {"2:0:171:1", "3:999:171:1", "3:0:0:1", "3:0:171:1,3:0:171:2",
                             "3:0:171:1,3:0:172:1", "3:0:171:1,3:999:171:1"})
    BOOST_TEST(domain(fabric).empty(), fabric);
  constexpr unsigned gb200 = 0x2941;
  constexpr unsigned h100 = 0x2330;
  BOOST_TEST(domain("3:0:171:32766", 3, gb200) == rack);
  BOOST_TEST(domain("3:0:171:32766", 3, h100).empty());
}

BOOST_AUTO_TEST_CASE(an_absent_or_failing_nvml_is_a_note) {
  BOOST_TEST(mentions(asked_of_nvml("", "", "libgone.so").facts().notes.at(0), "libgone.so"));
  ::setenv("STAND_IN_FAILURE", "18", 1);
  BOOST_TEST(mentions(asked_of_nvml("0-1x1").facts().notes.at(0), "of different versions"));
  ::unsetenv("STAND_IN_FAILURE");
}

BOOST_FIXTURE_TEST_CASE(kfd_peers_two_hops_away_are_not_linked, KfdNode) {
  add_gpu(1, 0x100, {{2, 15, 200'000}, {3, 30, 0}});
  add_gpu(2, 0x200, {{1, 15, 200'000}, {3, 15, 50'000}});
  add_gpu(3, 0x300, {{1, 30, 0}, {2, 15, 50'000}, {9, 15, 50'000}});
  BOOST_TEST(link_words(load()) == "0-1 xGMI 200000 x4; 1-2 xGMI 50000 x1");
  BOOST_TEST(replayed_links() == link_words(load()));
}

BOOST_FIXTURE_TEST_CASE(kfd_links_partitions_without_giving_a_rate, KfdNode) {
  add_gpu(1, 0x100, {{2, 13, 819'200}, {3, 41, 0}});
  add_gpu(2, 0x101, {{1, 13, 819'200}, {3, 41, 0}});
  add_gpu(3, 0x200, {{1, 41, 0}, {2, 41, 0}});
  BOOST_TEST(link_words(load()) == "0-1 on-device 819200; 0-2 xGMI 50000; 1-2 xGMI 50000");
  BOOST_TEST(mentions(load().facts().notes.at(0), "nominal"));
}

BOOST_FIXTURE_TEST_CASE(a_captures_nvlinks_survive_an_editor_and_a_second_capture, KfdNode) {
  for (const char* bus : {"1", "2", "3"}) {
    add_device(fmt::format("pci0000:00/0000:0{}:00.0", bus), "030200 10de 20b0", 0);
  }
  write("nvlinks.txt",
        "\xef\xbb\xbf"
        "01:00.0\t02:00.0  50000 2\r\n\r\n02:00.0 NVSwitch 25000 1\r\n03:00.0 nvswitch 25000 1");
  BOOST_TEST(replayed_links() == "0-1 NVLink 50000 x2; 1-2 NVSwitch 25000 x1");
  write("nvlinks.txt", "01:00.0 02:00.0 fast");
  BOOST_TEST(fails_with(ErrorKind::input, "nvlinks.txt: '01:00.0 02:00.0 fast' is not",
                        [&] { load_topology(root()); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
