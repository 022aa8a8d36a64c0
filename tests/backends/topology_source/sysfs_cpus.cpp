#include <sys/stat.h>

#include "backends/topology_source/sysfs/cgroup.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "tests/backends/topology_source/fake_sysfs.hpp"

namespace rankfit::tests {

BOOST_FIXTURE_TEST_SUITE(sysfs_cpus, FakeSysfs)

BOOST_AUTO_TEST_CASE(reads_cores_caches_packages_and_nodes) {
  const MachineFacts facts = load().facts();
  BOOST_TEST(spelt(facts.cores) == "0,4 1,5 2,6 3,7");
  BOOST_TEST(spelt(facts.l1_caches) == "0,4 1,5 2,6 3,7");
  BOOST_TEST(spelt(facts.l2_caches) == "0,4 1,5 2,6 3,7");
  BOOST_TEST(spelt(facts.l3_caches) == "0-1,4-5 2-3,6-7");
  BOOST_TEST(spelt(facts.packages) == "0-1,4-5 2-3,6-7");
  BOOST_TEST(facts.numa_nodes.at(1).cpus == CpuSet::parse("2-3,6-7"));
  BOOST_TEST(*facts.allowed == facts.cpus);
  BOOST_TEST(facts.efficiency_cpus.empty());
}

BOOST_AUTO_TEST_CASE(reads_a_shared_fact_once) {
  sysfs::Recording recording;
  sysfs::Scan scan;
  read_machine(sysfs::Tree(root(), &recording), scan);
  const auto reads_of = [&](std::string_view name) {
    return std::ranges::count_if(recording.files,
                                 [&](const auto& file) { return file.first.ends_with(name); });
  };
  BOOST_TEST(reads_of("/thread_siblings_list") == 4);
  BOOST_TEST(reads_of("/core_siblings_list") == 2);
  BOOST_TEST(reads_of("index2/shared_cpu_list") == 2);
  BOOST_TEST(reads_of("/level") == 3);
}

BOOST_AUTO_TEST_CASE(of_a_split_level_the_cache_for_data_counts) {
  for (const auto& [data, instructions] : {std::pair("0", "1"), std::pair("1", "0")}) {
    for (int cpu = 0; cpu < 8; ++cpu) {
      const auto add_l1 = [&](const char* index, const char* type, const std::string& cpus) {
        const std::string folder = std::string("cache/index") + index;
        write_for({cpu}, folder + "/level", "1");
        write_for({cpu}, folder + "/type", type);
        write_for({cpu}, folder + "/shared_cpu_list", cpus);
      };
      add_l1(data, "Data", to_string(CpuSet{cpu % 4, cpu % 4 + 4}));
      add_l1(instructions, "Instruction", "0-7");
    }
    BOOST_TEST(spelt(load().facts().l1_caches) == "0,4 1,5 2,6 3,7");
  }
}

BOOST_AUTO_TEST_CASE(only_a_mask_of_every_cpu_stands_for_the_cpuset) {
  write("proc/self/cpuset", "/job");
  write("sys/fs/cgroup/job/cpuset.cpus.effective", "0-3");
  const auto allowed_with = [&](std::string_view mask) {
    sysfs::Scan scan;
    const Topology machine(read_machine(sysfs::Tree(root()), scan, CpuSet::parse(mask)));
    return to_string(machine.allowed_cpus());
  };
  BOOST_TEST(allowed_with("") == "0-3");
  BOOST_TEST(allowed_with("1") == "0-3");
  BOOST_TEST(allowed_with("0-7") == "0-7");
}

BOOST_AUTO_TEST_CASE(an_old_kernel_has_masks_and_no_list_of_online_cpus) {
  remove(cpu_folder);
  remove(node_folder);
  write_for({0, 2}, "topology/thread_siblings", "00000000,00000005");
  write_for({1}, "topology/thread_siblings", "00000000,00000002");
  write_for({0, 1, 2}, "topology/core_siblings", "00000000,00000007");
  write_for({3}, "online", "0");
  write(node_folder + "node0/cpumap", "00000000,0000000f");
  const MachineFacts facts = load().facts();
  BOOST_TEST(spelt(facts.cores) == "0,2 1");
  BOOST_TEST(spelt(facts.packages) == "0-2");
  BOOST_TEST(facts.numa_nodes.at(0).cpus == CpuSet::parse("0-2"));
}

BOOST_AUTO_TEST_CASE(offline_cpus_are_in_nothing) {
  write(cpu_folder + "online", "1-3,5-6");
  const MachineFacts facts = load().facts();
  BOOST_TEST(spelt(facts.cores) == "1,5 2,6 3");
  BOOST_TEST(spelt(facts.l1_caches) == "1,5 2,6 3");
  BOOST_TEST(facts.numa_nodes.at(0).cpus == CpuSet::parse("1,5"));
}

BOOST_AUTO_TEST_CASE(nodes_may_be_sparse_and_lack_cpus_or_memory) {
  remove(node_folder + "node1");
  write(node_folder + "node8/cpulist", "2-3,6-7");
  write(node_folder + "node254/cpulist", "");
  write(node_folder + "node254/distance", "80 40 10 80");
  write(node_folder + "node255/cpulist", "");
  write(node_folder + "node255/distance", "80 80 80 10");
  write(node_folder + "has_memory", "0,254-255");
  add_device("pci0000:00/0000:00:01.0", "030200 10de 20b0", 254);
  add_device("pci0000:00/0000:00:02.0", "030200 10de 20b0", 255);
  const Topology machine = load();
  BOOST_TEST(machine.domains().size() == 2U);
  BOOST_TEST(!machine.facts().numa_nodes.at(1).has_memory);
  BOOST_TEST(machine.gpus().at(0).location.numa.value() == 8);
  BOOST_TEST(!machine.gpus().at(1).location.numa.has_value());
}

BOOST_AUTO_TEST_CASE(a_kernel_without_numa_has_one_node) {
  remove(node_folder);
  BOOST_TEST(load().facts().numa_nodes.at(0).cpus == CpuSet::parse("0-7"));
}

BOOST_AUTO_TEST_CASE(a_sandbox_that_hides_cores_gets_one_for_each_cpu) {
  remove(cpu_folder);
  write(cpu_folder + "online", "0-2");
  BOOST_TEST(spelt(load().facts().cores) == "0 1 2");
  BOOST_TEST(mentions(load().facts().notes.at(0), "each counts as one"));
}

BOOST_AUTO_TEST_CASE(hybrid_cores_are_told_from_favoured_ones) {
  write_for(CpuSet::parse("0-7"), "cpu_capacity", "1024");
  write_for(CpuSet::parse("0-7"), "cpufreq/cpuinfo_max_freq", "4600000");
  write_for({0, 4}, "cpufreq/cpuinfo_max_freq", "5000000");
  BOOST_TEST(load().facts().efficiency_cpus.empty());
  write_for({3, 7}, "cpufreq/cpuinfo_max_freq", "3500000");
  BOOST_TEST(load().facts().efficiency_cpus == CpuSet::parse("3,7"));
  write_for({0, 4}, "cpu_capacity", "446");
  BOOST_TEST(load().facts().efficiency_cpus == CpuSet::parse("0,4"));
  write("sys/devices/cpu_atom/cpus", "2-3,6-7");
  BOOST_TEST(load().facts().efficiency_cpus == CpuSet::parse("2-3,6-7"));
}

BOOST_AUTO_TEST_CASE(cgroup_v2_gives_the_nearest_group_with_a_cpuset) {
  write("proc/self/cgroup", "0::/job:7/step/task");
  write("proc/mounts", "none /cgroup/unified cgroup2 rw 0 0");
  write("cgroup/unified/cpuset.cpus.effective", "0-7");
  write("cgroup/unified/job:7/cpuset.cpus.effective", "1-2,9");
  BOOST_TEST(load().allowed_cpus() == CpuSet::parse("1-2"));
  BOOST_TEST(load().cpus() == CpuSet::parse("0-7"));
}

BOOST_AUTO_TEST_CASE(cgroup_v1_wins_where_both_are_mounted) {
  write("proc/self/cgroup", "3:cpu,cpuset:/job\n0::/user");
  write("sys/fs/cgroup/unified/user/cpuset.cpus.effective", "0-7");
  write("sys/fs/cgroup/cpuset/job/cpuset.cpus", "2-3");
  BOOST_TEST(load().allowed_cpus() == CpuSet::parse("2-3"));
}

BOOST_AUTO_TEST_CASE(a_container_mounts_only_its_own_group) {
  write("proc/self/cpuset", "/docker/abc/step");
  write("proc/self/mountinfo",
        "39 36 0:35 /docker/abc /sys/fs/cgroup/cpuset ro master:1 - cgroup cgroup rw,cpuset");
  write("sys/fs/cgroup/cpuset/cpuset.effective_cpus", "0-3");
  write("sys/fs/cgroup/cpuset/step/cpuset.effective_cpus", "3");
  BOOST_TEST(cgroup_cpus(sysfs::Tree(root())).value() == CpuSet{3});
  write("proc/self/cpuset", "/../../other");
  BOOST_TEST(!cgroup_cpus(sysfs::Tree(root())).has_value());
}

BOOST_AUTO_TEST_CASE(the_quota_is_the_tightest_ancestors_under_either_cgroup_version) {
  const auto quota = [&] { return load().facts().cpu_quota.value_or(0); };
  write("proc/self/cgroup", "0::/pods/pod/box");
  write("sys/fs/cgroup/pods/pod/box/cpu.max", "max 100000");
  BOOST_TEST(quota() == 0);
  write("sys/fs/cgroup/pods/pod/cpu.max", "400000 100000");
  write("sys/fs/cgroup/pods/cpu.max", "125000 50000");
  BOOST_TEST(quota() == 2.5);

  write("proc/self/cgroup", "4:cpuacct,cpu:/docker/abc\n3:cpuset:/\n0::/pods/pod/box");
  write("proc/self/mountinfo",
        "39 36 0:35 /docker/abc /cgroup/time ro master:1 - cgroup cgroup rw,cpuacct,cpu");
  write("cgroup/time/cpu.cfs_period_us", "100000");
  write("cgroup/time/cpu.cfs_quota_us", "-1");
  BOOST_TEST(quota() == 0);
  write("cgroup/time/cpu.cfs_quota_us", "300000");
  BOOST_TEST(quota() == 3);
}

BOOST_AUTO_TEST_CASE(a_pipe_in_the_tree_does_not_hang) {
  remove(node_folder + "node1/cpulist");
  BOOST_REQUIRE(::mkfifo((root() + '/' + node_folder + "node1/cpulist").c_str(), 0600) == 0);
  BOOST_TEST(load().facts().numa_nodes.at(1).cpus.empty());
}

BOOST_AUTO_TEST_CASE(a_bad_tree_is_refused_with_the_file_and_the_cause) {
  const auto refused = [&](std::string_view words) {
    return fails_with(ErrorKind::input, words, [&] { return load(); });
  };
  write(cpu_folder + "online", "0-4000000000");
  BOOST_TEST(refused("limit of 65536 CPUs"));
  write(cpu_folder + "online", "all");
  BOOST_TEST(refused(root() + ": sys/devices/system/cpu/online: 'all' is not a CPU list"));
  remove("sys");
  BOOST_TEST(refused("sys/devices/system/cpu is missing"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
