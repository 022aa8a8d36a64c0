#include "backends/topology_source/preset/presets.hpp"

#include <algorithm>
#include <array>

#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/preset/model.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::presets {
namespace {

constexpr double gen3 = 8;
constexpr double gen4 = 16;
constexpr double gen5 = 32;

/// Four MI250X modules of two GPUs. Each GPU is wired to one L3, and each module has a NIC.
Model frontier() {
  Model model("frontier", {1, 64, 2, 16, 8}, gen4);
  constexpr std::array node_of_module{3, 1, 0, 2};
  for (int module = 0; module < 4; ++module) {
    const int node = node_of_module[module];
    const int bus = 0xc0 + 8 * module;
    model.add_gpu(Vendor::amd, "AMD Instinct MI250X", {node, bus, {bus + 1}}).location.near_cpus =
        model.cores(16 * node, 8);
    model.add_gpu(Vendor::amd, "AMD Instinct MI250X", {node, bus + 4, {bus + 6}})
        .location.near_cpus = model.cores(16 * node + 8, 8);
    model.add_nic(Fabric::slingshot, module, 200, {node, bus + 4, {bus + 5}});
  }
  for (const GpuLink& link : mi250x_links(model.gpus())) model.add_link(link);
  return model;
}

/// The GPUs' PCI order is the reverse of the NUMA nodes'.
Model perlmutter() {
  Model model("perlmutter", {1, 64, 2, 16, 8}, gen4);
  constexpr std::array gpu_bus{0x03, 0x41, 0x82, 0xc1};
  constexpr std::array nic_bus{0x01, 0x42, 0x81, 0xc2};
  for (int i = 0; i < 4; ++i) {
    model.add_gpu(Vendor::nvidia, "NVIDIA A100-SXM4-40GB", {3 - i, 0x40 * i, {gpu_bus[i]}});
    model.add_nic(Fabric::slingshot, 3 - i, 200, {3 - i, 0x40 * i, {nic_bus[i]}});
  }
  model.add_nvlinks_between_all(4);
  return model;
}

/// A socket has DDR and HBM, three GPUs of two tiles, and four NICs behind one switch.
Model aurora() {
  Model model("aurora", {2, 104, 2, 52, 52}, gen5);
  for (int socket = 0; socket < 2; ++socket) {
    model.add_node({.id = 2 + socket,
                    .cpus = model.cores(52 * socket, 52),
                    .memory = MemoryKind::high_bandwidth});
    for (const int bus : {0x18, 0x42, 0x6c}) {
      for (const int tile : {0, 1}) {
        model.add_gpu(Vendor::intel, "Intel Data Center GPU Max 1550",
                      {socket, bus - 3, {bus - 2, bus}, socket}, tile);
      }
    }
    for (int nic = 0; nic < 4; ++nic) {
      model.add_nic(Fabric::slingshot, 4 * socket + nic, 200,
                    {socket, 0x93, {0x94, 0x96 + nic}, socket});
    }
  }
  // The rates are measured ones. Which tiles the links between two cards join is not published.
  for (const Gpu& from : model.gpus()) {
    for (const Gpu& to : model.gpus()) {
      const bool one_card = from.id.pci == to.id.pci;
      model.add_link({from.id, to.id, one_card ? 185'000 : 15'000, LinkKind::xe_link});
    }
  }
  return model;
}

/// Four Grace-Hopper modules. A GPU's memory is a NUMA node without CPUs.
Model gh200() {
  Model model("gh200", {4, 288, 1, 72, 72}, gen5);
  for (int module = 0; module < 4; ++module) {
    model.add_node({.id = 4 + 8 * module, .nearest = module, .memory = MemoryKind::special});
    model.add_gpu(Vendor::nvidia, "NVIDIA GH200 120GB", {module, 0, {1}, 0x10 * module + 9});
    model.add_nic(Fabric::slingshot, module, 200, {module, 0, {1}, 0x10 * module});
  }
  model.add_nvlinks_between_all(6);
  return model;
}

/// Two GPUs and two HCAs under each of four trees of switches; four more HCAs serve storage.
Model dgx_a100() {
  Model model("dgx-a100", {2, 128, 2, 16, 4}, gen4);
  const std::array<Slot, 8> gpus{{{3, 0x00, {0x01, 0x03, 0x05, 0x07}},
                                  {3, 0x00, {0x01, 0x0a, 0x0d, 0x0f}},
                                  {1, 0x40, {0x41, 0x43, 0x45, 0x47}},
                                  {1, 0x40, {0x41, 0x49, 0x4c, 0x4e}},
                                  {7, 0x80, {0x81, 0x83, 0x85, 0x87}},
                                  {7, 0x80, {0x81, 0x8b, 0x8e, 0x90}},
                                  {5, 0xb0, {0xb1, 0xb3, 0xb5, 0xb7}},
                                  {5, 0xb0, {0xb1, 0xb8, 0xbb, 0xbd}}}};
  const std::array<Slot, 12> nics{{{3, 0x00, {0x01, 0x0a, 0x0c}},
                                   {3, 0x00, {0x01, 0x10, 0x12}},
                                   {1, 0x40, {0x41, 0x49, 0x4b}},
                                   {1, 0x40, {0x41, 0x50, 0x54}},
                                   {0, 0x60, {0x61}},
                                   {0, 0x60, {0x61}, 0, 1},
                                   {7, 0x80, {0x81, 0x8b, 0x8d}},
                                   {7, 0x80, {0x81, 0x92, 0x94}},
                                   {5, 0xb0, {0xb1, 0xb8, 0xba}},
                                   {5, 0xb0, {0xb1, 0xca, 0xcc}},
                                   {4, 0xe0, {0xe1}},
                                   {4, 0xe0, {0xe1}, 0, 1}}};
  for (const Slot& slot : gpus) model.add_gpu(Vendor::nvidia, "NVIDIA A100-SXM4-80GB", slot);
  for (int i = 0; i < std::ssize(nics); ++i) model.add_nic(Fabric::infiniband, i, 200, nics[i]);
  model.add_nvlinks_to_switches(12);
  return model;
}

/// Each GPU is behind the switch of its own ConnectX-7. A card on each socket serves storage.
Model dgx_h100() {
  Model model("dgx-h100", {2, 112, 2, 56, 56}, gen5);
  // The bus and the number of each HCA, whose GPU is three buses on.
  constexpr std::array<std::array<int, 2>, 8> hcas{
      {{0x18, 0}, {0x40, 3}, {0x4f, 4}, {0x5e, 5}, {0x9a, 6}, {0xc0, 9}, {0xce, 10}, {0xdc, 11}}};
  for (const auto& [bus, number] : hcas) {
    const int socket = bus / 0x80;
    model.add_gpu(Vendor::nvidia, "NVIDIA H100 80GB HBM3",
                  {socket, bus - 3, {bus - 2, bus + 1, bus + 3}});
    model.add_nic(Fabric::infiniband, number, 400, {socket, bus - 3, {bus - 2, bus}});
  }
  for (const int socket : {0, 1}) {
    const int bus = socket == 0 ? 0x29 : 0xaa;
    model.add_nic(Fabric::infiniband, 1 + 6 * socket, 200, {socket, bus - 1, {bus}});
    model.add_nic(Fabric::roce, 2 + 6 * socket, 200, {socket, bus - 1, {bus}, 0, 1});
  }
  model.add_nvlinks_to_switches(18);
  return model;
}

/// One tray of an NVL72. Each Grace has two GPUs, two ConnectX-7 and a BlueField-3 of two ports.
Model gb200() {
  Model model("gb200", {2, 144, 1, 72, 72}, gen5);
  for (int grace = 0; grace < 2; ++grace) {
    const int domain = 0x10 * grace;
    for (int index = 0; index < 2; ++index) {
      model.add_node(
          {.id = 2 + 16 * grace + 8 * index, .nearest = grace, .memory = MemoryKind::special});
      model.add_gpu(Vendor::nvidia, "NVIDIA GB200", {grace, 0, {1}, domain + 8 + index});
      model.add_nic(Fabric::infiniband, 4 * grace + index, 400,
                    {grace, 0, {1, 3}, domain + 2 * index});
      model.add_nic(Fabric::roce, 4 * grace + 2 + index, 200,
                    {grace, 0, {1, 3}, domain + 6, index});
    }
  }
  model.add_nvlinks_to_switches(18, nvlink_mbps_of_capability(100));
  return model;
}

/// Eight MI300X with a link between every two, each behind the switch of its own ConnectX-7.
Model mi300x() {
  Model model("mi300x", {2, 112, 2, 56, 56}, gen5);
  for (int number = 0; const int bus : {0x07, 0x10, 0x19, 0x64, 0x9a, 0xaa, 0xba, 0xda}) {
    const int socket = bus / 0x80;
    model.add_gpu(Vendor::amd, "AMD Instinct MI300X",
                  {socket, bus - 3, {bus - 2, bus + 1, bus + 3, bus + 5}});
    model.add_nic(Fabric::infiniband, number++, 400, {socket, bus - 3, {bus - 2, bus}});
  }
  for (const Gpu& from : model.gpus()) {
    for (const Gpu& to : model.gpus())
      model.add_link({from.id, to.id, xgmi_mbps_of_model(first_mi300_device), LinkKind::xgmi, 1});
  }
  return model;
}

/// Two GPUs and an HCA share each of four switches. Each GPU has NVLinks to four of the others.
Model dgx_1() {
  Model model("dgx-1", {2, 40, 2, 20, 20}, gen3);
  // The buses of a switch, of its two GPUs and of its HCA.
  constexpr std::array<std::array<int, 4>, 4> switches{{{0x03, 0x06, 0x07, 0x05},
                                                        {0x08, 0x0a, 0x0b, 0x0c},
                                                        {0x82, 0x85, 0x86, 0x84},
                                                        {0x87, 0x89, 0x8a, 0x8b}}};
  for (int number = 0; const auto& [bus, first_gpu, second_gpu, nic] : switches) {
    const int socket = bus / 0x80;
    for (const int gpu : {first_gpu, second_gpu}) {
      model.add_gpu(Vendor::nvidia, "Tesla V100-SXM2-32GB", {socket, 0x80 * socket, {bus, gpu}});
    }
    model.add_nic(Fabric::infiniband, number++, 100, {socket, 0x80 * socket, {bus, nic}});
  }
  using Pairs = std::array<std::array<int, 2>, 8>;
  constexpr Pairs twice{{{0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {4, 7}, {5, 6}, {6, 7}}};
  constexpr Pairs once{{{0, 1}, {0, 2}, {1, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 6}, {5, 7}}};
  for (const auto& [from, to] : twice) model.add_nvlinks(from, to, 2);
  for (const auto& [from, to] : once) model.add_nvlinks(from, to, 1);
  return model;
}

/// No site's machine: four cards with NVLink bridges in pairs. Each card has a NUMA node of its own
/// in one socket, so only the links show the pairs.
Model bridged_pairs() {
  Model model("bridged-pairs", {1, 32, 2, 8, 8}, gen4);
  for (int card = 0; card < 4; ++card) {
    const int host = 0x40 * card;
    model.add_gpu(Vendor::nvidia, "NVIDIA A100 80GB PCIe", {3 - card, host, {host + 1}});
  }
  model.add_nic(Fabric::infiniband, 0, 200, {2, 0x40, {0x42}});
  model.add_nvlinks(0, 1, 12);
  model.add_nvlinks(2, 3, 12);
  return model;
}

/// A GPU and an HCA share a switch on four of the eight NUMA nodes.
Model juwels_booster() {
  Model model("juwels-booster", {2, 48, 2, 6, 3}, gen4);
  const auto add_pair = [&](int number, int node, int gpu_bus, int nic_bus) {
    const int host = 0x40 * number;
    model.add_gpu(Vendor::nvidia, "NVIDIA A100-SXM4-40GB", {node, host, {host + 1, gpu_bus}});
    model.add_nic(Fabric::infiniband, number, 200, {node, host, {host + 1, nic_bus}});
  };
  add_pair(0, 3, 0x03, 0x04);
  add_pair(1, 1, 0x44, 0x43);
  add_pair(2, 7, 0x84, 0x83);
  add_pair(3, 5, 0xc4, 0xc3);
  model.add_nvlinks_between_all(4);
  return model;
}

/// No site's machine: a socket has 16 cores, and two GPUs and an HCA behind one switch.
Model two_socket() {
  Model model("two-socket", {2, 32, 2, 16, 16}, gen4);
  for (int socket = 0; socket < 2; ++socket) {
    const int host = 0x10 + 0x80 * socket;
    for (const int bus : {host + 3, host + 4}) {
      model.add_gpu(Vendor::nvidia, "NVIDIA A100-PCIE-40GB", {socket, host, {host + 1, bus}});
    }
    model.add_nic(Fabric::infiniband, socket, 200, {socket, host, {host + 1, host + 5}});
  }
  return model;
}

struct Preset {
  std::string_view name;
  Model (*model)();
};

constexpr std::array known_presets{Preset{"frontier", frontier},
                                   Preset{"perlmutter", perlmutter},
                                   Preset{"aurora", aurora},
                                   Preset{"gh200", gh200},
                                   Preset{"dgx-a100", dgx_a100},
                                   Preset{"juwels-booster", juwels_booster},
                                   Preset{"two-socket", two_socket},
                                   Preset{"dgx-1", dgx_1},
                                   Preset{"bridged-pairs", bridged_pairs},
                                   Preset{"dgx-h100", dgx_h100},
                                   Preset{"gb200", gb200},
                                   Preset{"mi300x", mi300x}};

}  // namespace

std::vector<std::string_view> preset_names() {
  std::vector<std::string_view> names(known_presets.size());
  std::ranges::transform(known_presets, names.begin(), &Preset::name);
  return names;
}

Topology preset(std::string_view name) {
  const auto found = std::ranges::find(known_presets, to_lower(trim(name)), &Preset::name);
  if (found != known_presets.end()) return found->model().build();
  std::string known;
  for (const Preset& each : known_presets) add_item(known, ", ", each.name);
  refuse("there is no preset {} among {}{}", in_quotes(name), known,
         suggestion(name, preset_names()));
}

}  // namespace rankfit::presets
