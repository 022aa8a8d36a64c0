#include <algorithm>
#include <rankfit/live_topology.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>
#include <set>

#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"

namespace rankfit::tests {
namespace {

void check_partition(const std::vector<CpuSet>& parts, const CpuSet& whole) {
  CpuSet covered;
  for (const CpuSet& part : parts) {
    BOOST_TEST((!part.empty() && !covered.intersects(part)));
    covered |= part;
  }
  BOOST_TEST(covered == whole);
}

void check_location(const Topology& machine, const PciLocation& device) {
  std::set<PciAddress> hops;
  for (const PciHop& hop : device.chain) BOOST_TEST(hops.insert(hop.address).second);
  BOOST_TEST(machine.cpus().includes(device.local_cpus));
  BOOST_TEST(device.local_cpus.includes(device.near_cpus));
  if (device.numa) BOOST_TEST(machine.numa_of(device.local_cpus) == std::vector{*device.numa});
}

/// What the pipeline relies on from any TopologySource.
void check_contract(const TopologySource& source) {
  const Topology machine = source.topology();
  std::vector<CpuSet> cores(machine.cores().size());
  std::ranges::transform(machine.cores(), cores.begin(), &Core::cpus);
  std::vector<CpuSet> domains(machine.domains().size());
  std::ranges::transform(machine.domains(), domains.begin(), &NumaDomain::cpus);
  for (const auto& level : {cores, domains, machine.packages()}) {
    check_partition(level, machine.cpus());
  }
  BOOST_TEST(std::ranges::is_sorted(machine.gpus(), {}, &Gpu::id));
  for (const Gpu& gpu : machine.gpus()) {
    BOOST_TEST(to_string(gpu.id.pci) == to_string(gpu.location.address()));
    check_location(machine, gpu.location);
  }
  for (const Nic& nic : machine.nics()) {
    BOOST_TEST(!nic.name.empty());
    check_location(machine, nic.location);
  }

  const ProcessFacts process = source.process();
  BOOST_TEST(!process.host.empty());
  BOOST_TEST(!process.cpus.empty());
  BOOST_TEST(process.allowed.includes(process.cpus));

  const Topology again = source.topology();
  BOOST_TEST(again.cpus() == machine.cpus());
  BOOST_TEST(gpu_ids(again) == gpu_ids(machine));
  BOOST_TEST(source.process().cpus == process.cpus);
}

/// The real adapter, which reads what RANKFIT_TOPOLOGY names.
void check_live(const std::string& source) {
  BOOST_TEST_CONTEXT("RANKFIT_TOPOLOGY=" << source) {
    ::setenv("RANKFIT_TOPOLOGY", source.c_str(), 1);
    check_contract(*live_topology());
    ::unsetenv("RANKFIT_TOPOLOGY");
  }
}

/// The machine of samples.hpp, once from each kind of source.
struct SameMachine {
  SameMachine() {
    const std::string bridge = "pci0000:00/0000:00:01.0/0000:01:00.0/";
    tree.add_device(bridge + "0000:02:00.0/0000:03:00.0", "030200 10de 20b0", 0);
    tree.add_verbs(tree.add_device(bridge + "0000:02:01.0/0000:04:00.0", "020700 15b3 101b", 0),
                   "mlx5_0", "4: ACTIVE", "200 Gb/sec (4X HDR)", "InfiniBand");
    tree.write(tree.add_device("pci0000:80/0000:80:01.0", "030200 10de 20b0", 1) + "max_link_speed",
               "8 GT/s");
    if (RANKFIT_WITH_HWLOC) sources.push_back(files.write("hwloc.xml", hwloc_sample));
  }

  FakeSysfs tree;
  TempDir files;
  std::vector<std::string> sources{tree.root(), files.write("nccl.xml", nccl_sample)};
};

}  // namespace

BOOST_AUTO_TEST_SUITE(contract)

BOOST_AUTO_TEST_CASE(the_fake_keeps_it_on_every_preset) {
  for (const std::string_view name : testing::preset_names()) {
    BOOST_TEST_CONTEXT(name) {
      check_contract(testing::FakeTopologySource(testing::preset(name)));
      check_contract(testing::FakeTopologySource(testing::preset(name), CpuSet{1, 2}));
    }
  }
}

BOOST_FIXTURE_TEST_CASE(the_real_adapter_keeps_it_on_every_kind_of_source, SameMachine) {
  for (const std::string& source : sources) check_live(source);
  check_live("");
  check_live("preset:frontier");
  if (RANKFIT_WITH_HWLOC) check_live("synthetic:package:2 numa:2 core:2 pu:2");
}

BOOST_FIXTURE_TEST_CASE(every_kind_of_source_gives_the_same_structure, SameMachine) {
  for (const std::string& source : sources) {
    BOOST_TEST_CONTEXT(source) {
      const Topology machine = load_topology(source);
      BOOST_TEST(gpu_ids(machine) == "0000:03:00.0 0000:80:01.0");
      BOOST_TEST(machine.gpus().at(1).location.numa.value() == 1);
      BOOST_TEST(to_string(machine.nics().at(0).fabric) == "InfiniBand");
      BOOST_TEST(path_words(machine, "03:00.0", "mlx5_0") == "PIX 24000");
      BOOST_TEST(path_words(machine, "80:01.0", "mlx5_0") == "SYS 12000");
    }
  }
}

BOOST_FIXTURE_TEST_CASE(a_relative_path_starts_from_the_given_folder, SameMachine) {
  BOOST_TEST(load_topology("nccl.xml", files.path()).gpus().size() == 2U);
  BOOST_TEST(load_topology(sources.back(), "/nowhere").gpus().size() == 2U);
  BOOST_TEST(load_topology("preset:gh200", "/nowhere").gpus().size() == 4U);
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_named_with_the_cause) {
  BOOST_TEST(text_is_refused("", "machine.xml: the file is empty"));
  BOOST_TEST(text_is_refused("{\"nodes\": []}", "machine.xml: this JSON is not a machine"));
  BOOST_TEST(text_is_refused("node0 slots=4", "machine.xml: the file is not a machine"));
  BOOST_TEST(text_is_refused("<svg/>", "machine.xml: the XML starts with 'svg'"));
  BOOST_TEST(text_is_refused(hwloc_sample.substr(0, 900), "truncated"));
  BOOST_TEST(text_is_refused(edited(nccl_sample, "</nic>", "</net>"), "malformed XML at line 6"));
  BOOST_TEST(text_is_refused(nccl_sample + nccl_sample, "more than one XML document"));
  BOOST_TEST(fails_with(ErrorKind::input, "/nowhere/m.xml: cannot open",
                        [] { load_topology("m.xml", "/nowhere"); }));
  BOOST_TEST(fails_with(ErrorKind::input, "did you mean 'preset:aurora'",
                        [] { load_topology("aurora", "/nowhere"); }));
}

#if !RANKFIT_WITH_HWLOC
BOOST_AUTO_TEST_CASE(hwloc_is_not_built_in) {
  BOOST_TEST(fails_with(ErrorKind::not_built_in, "not built in", [] { load_text(hwloc_sample); }));
  BOOST_TEST(
      fails_with(ErrorKind::not_built_in, "not built in", [] { load_topology("synthetic:pu:2"); }));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
