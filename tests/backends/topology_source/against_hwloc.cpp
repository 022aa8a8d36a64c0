// The sysfs source beside libhwloc reading the same tree.
#include <fmt/format.h>
#include <hwloc.h>

#include <map>
#include <rankfit/load_topology.hpp>
#include <set>

#include "api/machine/chosen_topology.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "base/text.hpp"
#include "formats/documents/topo_document.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

namespace fs = std::filesystem;

class HwlocView {
 public:
  /// `root` is "" for this machine.
  explicit HwlocView(const std::string& root) {
    ::setenv("HWLOC_COMPONENTS", "-x86", 1);  // it would ask this processor, not the tree
    ::setenv("HWLOC_HIDE_ERRORS", "2", 1);
    if (!root.empty()) ::setenv("HWLOC_FSROOT", root.c_str(), 1);
    hwloc_topology_init(&topology_);
    hwloc_topology_set_flags(topology_, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    BOOST_REQUIRE(hwloc_topology_load(topology_) == 0);
    ::unsetenv("HWLOC_FSROOT");
  }
  HwlocView(const HwlocView&) = delete;
  HwlocView& operator=(const HwlocView&) = delete;
  ~HwlocView() { hwloc_topology_destroy(topology_); }

  [[nodiscard]] CpuSet cpus() const { return to_set(hwloc_get_root_obj(topology_)->cpuset); }
  [[nodiscard]] CpuSet allowed() const {
    return to_set(hwloc_topology_get_allowed_cpuset(topology_));
  }

  /// In logical order.
  [[nodiscard]] std::vector<CpuSet> all(hwloc_obj_type_t type) const {
    std::vector<CpuSet> sets;
    for (auto* at = hwloc_get_obj_by_type(topology_, type, 0); at; at = at->next_cousin) {
      sets.push_back(to_set(at->cpuset));
    }
    return sets;
  }

  [[nodiscard]] std::map<int, CpuSet> nodes() const {
    std::map<int, CpuSet> nodes;
    for (auto* at = hwloc_get_obj_by_type(topology_, HWLOC_OBJ_NUMANODE, 0); at;
         at = at->next_cousin) {
      nodes[static_cast<int>(at->os_index)] = to_set(at->cpuset);
    }
    return nodes;
  }

 private:
  static CpuSet to_set(hwloc_const_bitmap_t bitmap) {
    CpuSet set;
    for (int cpu = hwloc_bitmap_first(bitmap); cpu >= 0; cpu = hwloc_bitmap_next(bitmap, cpu)) {
      set.insert(cpu);
    }
    return set;
  }

  hwloc_topology_t topology_ = nullptr;
};

void check_agreement(const std::string& root) {
  const MachineFacts ours = load_topology(root).facts();
  const HwlocView theirs(root);
  const auto each = boost::test_tools::per_element();
  BOOST_TEST(ours.cpus == theirs.cpus());
  // A deliberate difference: under cgroup v1 hwloc reads cpuset.cpus, which was asked for, and
  // rankfit reads cpuset.effective_cpus, which the kernel enforces and may be less.
  const sysfs::Tree tree(root + '/');
  const auto effective = tree.cpu_list(fmt::format("sys/fs/cgroup/cpuset{}/cpuset.effective_cpus",
                                                   tree.text("proc/self/cpuset").value_or("")));
  BOOST_TEST(*ours.allowed == (effective.value_or(theirs.allowed()) & theirs.cpus()));
  BOOST_TEST(ours.cores == theirs.all(HWLOC_OBJ_CORE), each);
  BOOST_TEST(ours.packages == theirs.all(HWLOC_OBJ_PACKAGE), each);
  BOOST_TEST(ours.l1_caches == theirs.all(HWLOC_OBJ_L1CACHE), each);
  BOOST_TEST(ours.l2_caches == theirs.all(HWLOC_OBJ_L2CACHE), each);
  BOOST_TEST(ours.l3_caches == theirs.all(HWLOC_OBJ_L3CACHE), each);

  std::map<int, CpuSet> their_nodes = theirs.nodes();
  for (const NumaNode& node : ours.numa_nodes) {
    // A deliberate difference: hwloc hides a GPU's memory node, or lends it the CPUs near the GPU.
    // rankfit keeps it without CPUs, as the kernel does.
    if (!node.cpus.empty()) BOOST_TEST(node.cpus == their_nodes[node.id], "node " << node.id);
    their_nodes.erase(node.id);
  }
  BOOST_TEST(their_nodes.empty());
}

void check_replay(const fs::path& root) {
  const TempDir folder;
  const fs::path saved = folder.path() / root.filename();
  capture_chosen_topology(root, saved);
  BOOST_TEST(topo_document(load_topology(saved), "json") ==
             topo_document(load_topology(root), "json"));
}

void unpack(const fs::path& archive, const fs::path& folder) {
  fs::create_directories(folder);
  const std::string command =
      fmt::format("tar -xf {} -C {} --exclude=io_links", shell_word(archive.string()),
                  shell_word(folder.string()));
  // NOLINTNEXTLINE(bugprone-command-processor): the test wrote this line
  BOOST_REQUIRE(std::system(command.c_str()) == 0);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(live)

BOOST_AUTO_TEST_CASE(this_machine) { check_agreement(""); }

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(snapshots)

BOOST_AUTO_TEST_CASE(every_whole_one) {
  int whole = 0;
  for (const auto& entry : fs::directory_iterator(corpus_file("sysfs"))) {
    const fs::path& archive = entry.path();
    const TempDir folder;
    unpack(archive, folder.path());
    fs::path root = folder.path();
    if (!fs::exists(root / "sys")) root = *fs::directory_iterator(root);
    BOOST_TEST_CONTEXT(archive.filename()) {
      if (fs::exists(root / "sys")) {
        check_agreement(root);
        check_replay(root);
        ++whole;
      } else {
        BOOST_TEST(fails_with(ErrorKind::input, "cpu is missing", [&] { load_topology(root); }));
      }
    }
  }
  BOOST_TEST(whole >= 8);
}

BOOST_AUTO_TEST_CASE(kfd_in_cpx_mode) {
  const TempDir root;
  unpack(corpus_file("sysfs/amd-kfd-mi300-cpx.tar.gz"), root.path() / "sys/class/kfd/kfd");
  const std::vector<sysfs::KfdGpu> gpus = kfd_gpus(sysfs::Tree(root.path()));
  std::set<GpuId> ids;
  std::set<PciAddress> devices;
  for (const sysfs::KfdGpu& gpu : gpus) {
    ids.insert(gpu.id);
    devices.insert(gpu.id.pci);
  }
  BOOST_TEST(ids.size() == 63U);  // the snapshot lacks one of the 64
  BOOST_TEST(devices.size() == 8U);
  BOOST_TEST(to_string(gpus.at(9).id) == "0000:27:00.0/1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
