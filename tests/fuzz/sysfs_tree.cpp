// links: rankfit_backends
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <rankfit/error.hpp>

#include "backends/topology_source/live/linux_machine.hpp"
#include "base/text.hpp"

namespace {

namespace fs = std::filesystem;

struct SavedFile {
  std::string path;
  std::string text;
};

/// Two NUMA nodes with an NVIDIA GPU, two AMD GPUs and an InfiniBand port, as a capture keeps them.
std::vector<SavedFile> files_of_machine() {
  std::vector<SavedFile> files;
  const auto add = [&](const std::string& folder, std::initializer_list<SavedFile> inside) {
    for (const auto& [name, text] : inside) files.push_back({folder + name, text});
  };
  add("", {{"nvlinks.txt", "0000:01:00.0 nvswitch 25000 1"},
           {"data-direct.txt", ""},
           {"proc/cpuinfo", "model name\t: A processor"},
           {"proc/self/cpuset", "/"},
           {"proc/self/cgroup", "0::/"},
           {"proc/self/mountinfo", "1 1 0:1 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw"},
           {"proc/driver/nvidia/gpus/0000:01:00.0/information",
            "Model: G\nGPU UUID: GPU-1\nDevice Minor: 0"}});
  add("sys/", {{"fs/cgroup/cpuset.cpus.effective", "0-3"},
               {"fs/cgroup/cpu.max", "max 100000"},
               {"devices/cpu_atom/cpus", ""},
               {"devices/system/cpu/online", "0-3"},
               {"devices/system/cpu/isolated", ""},
               {"devices/system/node/has_memory", "0-1"}});
  for (const std::string cpu : {"0", "1", "2", "3"}) {
    const std::string package = cpu < "2" ? "0-1" : "2-3";
    add("sys/devices/system/cpu/cpu" + cpu, {{"/topology/thread_siblings_list", cpu},
                                             {"/topology/core_siblings_list", package},
                                             {"/cpu_capacity", "1024"},
                                             {"/cache/index0/level", "3"},
                                             {"/cache/index0/type", "Unified"},
                                             {"/cache/index0/shared_cpu_list", package}});
  }
  for (const std::string node : {"0", "1"}) {
    add("sys/devices/system/node/node" + node, {{"/cpulist", node == "0" ? "0-1" : "2-3"},
                                                {"/distance", node == "0" ? "10 20" : "20 10"},
                                                {"/meminfo", "Node " + node + " MemTotal: 1024 kB"},
                                                {"/access1/initiators/read_bandwidth", "100"}});
    const std::string kfd = "sys/class/kfd/kfd/topology/nodes/" + node;
    add(kfd, {{"/properties",
               "simd_count 4\ndomain 0\nlocation_id " + std::string(node == "0" ? "512" : "768")},
              {"/io_links/0/properties",
               "type 11\nmax_bandwidth 50000\nnode_to " + std::string(node == "0" ? "1" : "0")}});
  }
  for (const auto& [bus, kind, vendor] : {std::array{"01", "0x030200", "0x10de"},
                                          {"02", "0x038000", "0x1002"},
                                          {"03", "0x038000", "0x1002"},
                                          {"04", "0x020700", "0x15b3"}}) {
    add(std::string("sys/bus/pci/devices/0000:") + bus + ":00.0/",
        {{"class", kind},
         {"vendor", vendor},
         {"device", "0x20b0"},
         {"numa_node", "1"},
         {"max_link_speed", "16.0 GT/s PCIe"},
         {"current_link_speed", "16.0 GT/s PCIe"},
         {"max_link_width", "16"},
         {"current_link_width", "16"}});
  }
  add("sys/bus/pci/devices/0000:04:00.0/infiniband/mlx5_0/ports/1/",
      {{"state", "4: ACTIVE"}, {"rate", "200 Gb/sec (4X HDR)"}, {"link_layer", "InfiniBand"}});
  return files;
}

struct SavedTree {
  SavedTree() {
    for (const SavedFile& file : files) {
      fs::create_directories((root / file.path).parent_path());
      write(file, file.text);
    }
    // Without this, a mistake above would leave most of the reader untried.
    const rankfit::MachineFacts facts = rankfit::LinuxMachine().saved(root);
    if (facts.gpus.size() != 3 || facts.nics.size() != 1) std::abort();
  }
  ~SavedTree() { fs::remove_all(root); }

  void write(const SavedFile& file, std::string_view text) const {
    std::ofstream(root / file.path) << text;
  }

  fs::path root = fs::temp_directory_path() / ("rankfit-fuzz-" + std::to_string(::getpid()));
  std::vector<SavedFile> files = files_of_machine();
};

}  // namespace

// Null characters separate the changes. Each has a byte that chooses a file, then one that says how
// much of its text stays, and then the rest of its text. A file that gets no text is removed.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  static const SavedTree tree;
  std::vector<const SavedFile*> changed;
  for (const std::string_view change : split({reinterpret_cast<const char*>(data), size}, '\0')) {
    if (change.empty()) continue;
    const SavedFile& file = tree.files[static_cast<unsigned char>(change[0]) % tree.files.size()];
    changed.push_back(&file);
    if (change.size() == 1) {
      fs::remove(tree.root / file.path);
    } else {
      const std::size_t kept = static_cast<unsigned char>(change[1]) % (file.text.size() + 1);
      tree.write(file, file.text.substr(0, kept).append(change.substr(2)));
    }
  }
  try {
    const Topology machine(LinuxMachine().saved(tree.root));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is an answer
  }
  for (const SavedFile* file : changed) tree.write(*file, file->text);
  return 0;
}
