#include "tests/backends/topology_source/fake_sysfs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <rankfit/paths.hpp>

#include "base/text.hpp"

namespace rankfit::tests {

FakeSysfs::FakeSysfs() {
  write(cpu_folder + "online", "0-7");
  write(node_folder + "has_memory", "0-1");
  const auto add_cache = [&](int index, int level, const char* type, const CpuSet& cpus) {
    const std::string folder = fmt::format("cache/index{}/", index);
    write_for(cpus, folder + "level", std::to_string(level));
    write_for(cpus, folder + "type", type);
    write_for(cpus, folder + "shared_cpu_list", to_string(cpus));
  };
  for (int socket = 0; socket < 2; ++socket) {
    CpuSet cpus;
    for (const int first : {2 * socket, 2 * socket + 1}) {
      const CpuSet core{first, first + 4};
      write_for(core, "topology/thread_siblings_list", to_string(core));
      add_cache(0, 1, "Data", core);
      add_cache(1, 2, "Unified", core);
      cpus |= core;
    }
    write_for(cpus, "topology/core_siblings_list", to_string(cpus));
    add_cache(2, 3, "Unified", cpus);
    write(fmt::format("{}node{}/cpulist", node_folder, socket), to_string(cpus));
  }
}

void FakeSysfs::write(const std::string& path, const std::string& line) const {
  folder_.write(path, line + '\n');
}

void FakeSysfs::remove(const std::string& path) const {
  BOOST_REQUIRE(std::filesystem::remove_all(folder_.path() / path) > 0);
}

void FakeSysfs::link(const std::string& path, const std::string& target) const {
  std::filesystem::create_directories((folder_.path() / path).parent_path());
  std::filesystem::create_symlink(target, folder_.path() / path);
}

void FakeSysfs::write_for(const CpuSet& cpus, const std::string& name,
                          const std::string& line) const {
  for (const int cpu : cpus.to_vector()) {
    write(fmt::format("{}cpu{}/{}", cpu_folder, cpu, name), line);
  }
}

std::string FakeSysfs::add_device(const std::string& path, const std::string& ids, int numa) const {
  std::string folder = "sys/devices/";
  const std::vector<std::string_view> steps = split(path, '/');
  for (const std::string_view step : steps) {
    folder.append(step) += '/';
    if (!PciAddress::try_parse(step)) continue;
    write(folder + "max_link_speed", "16.0 GT/s PCIe");
    write(folder + "max_link_width", "16");
    write(folder + "current_link_width", "16");
  }
  const std::vector<std::string_view> id = split(ids, ' ');
  write(folder + "class", fmt::format("0x{}", id[0]));
  write(folder + "vendor", fmt::format("0x{}", id[1]));
  write(folder + "device", fmt::format("0x{}", id[2]));
  write(folder + "numa_node", std::to_string(numa));
  link(fmt::format("sys/bus/pci/devices/{}", steps.back()), "../../../devices/" + path);
  return folder;
}

void FakeSysfs::add_verbs(const std::string& device, const std::string& name,
                          const std::string& state, const std::string& rate,
                          const std::string& layer) const {
  const std::string port = device + "infiniband/" + name + "/ports/1/";
  write(port + "state", state);
  write(port + "rate", rate);
  write(port + "link_layer", layer);
}

std::string spelt(const std::vector<CpuSet>& sets) {
  std::string text;
  for (const CpuSet& set : sets) text += to_string(set) + ' ';
  return std::string(trim(text));
}

std::string gpu_ids(const Topology& topology) {
  std::string text;
  for (const Gpu& gpu : topology.gpus()) text += to_string(gpu.id) + ' ';
  return std::string(trim(text));
}

std::string link_words(const Topology& topology) {
  std::string text;
  const std::vector<Gpu>& gpus = topology.gpus();
  for (std::size_t from = 0; from < gpus.size(); ++from) {
    for (std::size_t to = from + 1; to < gpus.size(); ++to) {
      const auto link = topology.link(gpus[from].id, gpus[to].id);
      if (!link) continue;
      text += fmt::format("{}{}-{} {} {}", text.empty() ? "" : "; ", from, to,
                          to_string(link->kind), link->mbps);
      if (link->count > 0) text += fmt::format(" x{}", link->count);
    }
  }
  return text;
}

const Nic& nic_named(const Topology& topology, std::string_view name) {
  const auto nic = std::ranges::find(topology.nics(), name, &Nic::name);
  BOOST_REQUIRE_MESSAGE(nic != topology.nics().end(), "there is no NIC " << name);
  return *nic;
}

std::string path_words(const Topology& topology, std::string_view gpu, std::string_view nic) {
  const Path path =
      path_between(topology.gpu(GpuId::parse(gpu)).location, nic_named(topology, nic).location);
  return fmt::format("{} {}", to_string(path.type), path.mbps);
}

}  // namespace rankfit::tests
