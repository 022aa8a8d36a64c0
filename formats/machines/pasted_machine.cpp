#include "formats/machines/pasted_machine.hpp"

#include <algorithm>
#include <map>
#include <rankfit/paths.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/matching/classes.hpp"
#include "formats/machines/pasted_cpus.hpp"

namespace rankfit {
namespace {

/// Gives the table's devices addresses, and bridges that explain as many of its cells as can be.
class PastedDevices {
 public:
  using Route = SmiTable::Route;

  PastedDevices(const SmiTable& table, MachineFacts& facts)
      : table_(table),
        facts_(facts),
        switches_(joined_by(Route::pix)),
        trees_(joined_by(Route::pxb)),
        host_bridges_(joined_by(Route::phb)) {}

  void add() {
    for (int device = 0; device < size(); ++device) {
      require_one_place(device);
      const SmiTable::Row& row = table_.rows[device];
      if (device < table_.gpus) {
        facts_.gpus.push_back({.id = {address_of(device)}, .location = locate(device)});
      } else {
        facts_.nics.push_back({row.name, Fabric::infiniband, {}, locate(device)});
      }
    }
    state_other_paths();
    add_links();
    add_assumptions();
  }

 private:
  // Linux gives out these domains last, so they stand out as made up.
  static constexpr std::uint32_t gpu_domain = 0xffff;
  static constexpr std::uint32_t nic_domain = 0xfffe;
  static constexpr std::uint32_t first_bridge_domain = 0xfff0;

  static PciAddress made_up(std::uint32_t domain, int number) {
    return {domain, static_cast<std::uint8_t>(number % 256),
            static_cast<std::uint8_t>(number / 256)};
  }

  [[nodiscard]] int size() const { return static_cast<int>(table_.rows.size()); }
  [[nodiscard]] Route route(int one, int other) const {
    return table_.rows[one].cells[other].route;
  }
  [[nodiscard]] PciAddress address_of(int device) const {
    return device < table_.gpus ? made_up(gpu_domain, device)
                                : made_up(nic_domain, device - table_.gpus);
  }

  /// The devices that routes of at most this length connect.
  [[nodiscard]] Classes joined_by(Route longest) const {
    std::vector<int> first(size(), -1);
    for (int start = 0; start < size(); ++start) {
      for (std::vector open{start}; !open.empty();) {
        const int device = open.back();
        open.pop_back();
        if (first[device] >= 0) continue;
        first[device] = start;
        for (int other = 0; other < size(); ++other) {
          if (first[other] < 0 && route(device, other) <= longest) open.push_back(other);
        }
      }
    }
    return classify(
        size(), [&](int device) { return first[device]; },
        [&](int one, int other) { return first[one] == first[other]; });
  }

  /// Devices under one tree of switches cannot be on different NUMA nodes.
  void require_one_place(int device) const {
    const SmiTable::Row& row = table_.rows[device];
    for (int other = 0; other < device; ++other) {
      const SmiTable::Row& earlier = table_.rows[other];
      const bool apart =
          !row.cpus.empty() && !earlier.cpus.empty() && !row.cpus.intersects(earlier.cpus);
      if (trees_.of[device] != trees_.of[other] || (!apart && route(device, other) != Route::sys))
        continue;
      refuse(
          "the row {} puts it on another NUMA node than {}, but the table's PIX and PXB put both "
          "under one PCIe switch",
          printable(row.label), printable(earlier.label));
    }
  }

  /// A NIC is near the CPUs of the GPUs that are nearest to it.
  [[nodiscard]] CpuSet cpus_near(int device) const {
    if (device < table_.gpus) return table_.rows[device].cpus;
    for (const Route longest : {Route::pxb, Route::phb, Route::node}) {
      CpuSet cpus;
      for (int gpu = 0; gpu < table_.gpus; ++gpu) {
        if (route(device, gpu) <= longest) cpus |= table_.rows[gpu].cpus;
      }
      if (!cpus.empty()) return cpus;
    }
    return {};
  }

  [[nodiscard]] PciLocation locate(int device) const {
    PciLocation location{.chain = {{address_of(device), {}}}};
    // Each switch is a port below and one above, and the root port is last.
    const auto add_bridge = [&](std::uint32_t level, int number) {
      location.chain.push_back({made_up(first_bridge_domain + level, number), {}});
    };
    const int own_switch = switches_.of[device];
    const int tree = trees_.of[device];
    if (trees_.size[tree] > 1) {
      add_bridge(4, device);
      add_bridge(3, own_switch);
    }
    if (trees_.size[tree] > switches_.size[own_switch]) {
      add_bridge(2, own_switch);
      add_bridge(1, tree);
    }
    add_bridge(0, tree);
    location.host_bridge =
        fmt::format("{:04x}:{:02x}", first_bridge_domain, host_bridges_.of[device]);

    const SmiTable::Row& row = table_.rows[device];
    const CpuSet shown = cpus_near(device);
    for (const NumaNode& node : facts_.numa_nodes) {
      if (node.cpus.intersects(shown)) location.near_cpus |= node.cpus;
    }
    if (row.numa_nodes.size() == 1) location.numa = row.numa_nodes.front();
    return location;
  }

  /// Some drivers print SYS inside one NUMA node, and a NIC's node may be unknown.
  void state_other_paths() {
    const Topology as_built(facts_);
    std::vector<const PciLocation*> built;
    for (int device = 0; device < size(); ++device) {
      const auto nic = std::ranges::find(as_built.nics(), address_of(device),
                                         [](const Nic& each) { return each.location.address(); });
      built.push_back(device < table_.gpus ? as_built.locate({address_of(device)})
                                           : &nic->location);
    }
    const std::map<Route, PathType> types{{Route::pix, PathType::pix},
                                          {Route::pxb, PathType::pxb},
                                          {Route::phb, PathType::phb},
                                          {Route::node, PathType::phb},
                                          {Route::sys, PathType::sys}};
    for (int gpu = 0; gpu < table_.gpus; ++gpu) {
      for (int other = gpu + 1; other < size(); ++other) {
        const auto type = types.find(route(gpu, other));
        if (type != types.end() && type->second != path_between(*built[gpu], *built[other]).type)
          facts_.gpus[gpu].location.stated_paths.push_back({address_of(other), type->second});
      }
    }
  }

  /// GPUs that all have the same links, and more of them than one GPU can hold, are on NVSwitches.
  void add_links() {
    constexpr int most_links_of_a_gpu = 18;
    constexpr int nominal_mbps = 25'000;
    for (int gpu = 0; gpu < table_.gpus; ++gpu) {
      for (int other = 0; other < gpu; ++other) {
        if (const int count = table_.rows[gpu].cells[other].nvlinks; count > 0) {
          facts_.gpu_links.push_back({facts_.gpus[other].id, facts_.gpus[gpu].id,
                                      count * nominal_mbps, LinkKind::nvlink, count});
        }
      }
    }
    const std::vector<GpuLink>& links = facts_.gpu_links;
    if (links.empty()) return;
    facts_.assumptions.emplace_back("Each NVLink is taken to carry 25 GB/s.");
    const int count = links.front().count;
    if (std::ranges::count(links, count, &GpuLink::count) < table_.gpus * (table_.gpus - 1) / 2 ||
        count * (table_.gpus - 1) <= most_links_of_a_gpu) {
      return;
    }
    facts_.gpu_links.clear();
    for (const Gpu& gpu : facts_.gpus)
      facts_.switch_links.push_back({gpu.id, count * nominal_mbps, count});
  }

  void add_assumptions() {
    std::vector<std::string>& said = facts_.assumptions;
    said.insert(said.begin(),
                "The text has no PCI addresses, so all are made up: its GPU0 is ffff:00:00.0, and "
                "so on.");
    if (facts_.nics.empty()) return;
    said.emplace_back(
        "The text tells no NIC's fabric, rate or state, so all count as working InfiniBand.");
    if (to_lower(facts_.nics.front().name) == "nic0")
      said.emplace_back("The legend of NICs is missing, so their names are the table's labels.");
  }

  const SmiTable& table_;
  MachineFacts& facts_;
  Classes switches_;
  Classes trees_;  // of switches
  Classes host_bridges_;
};

}  // namespace

std::optional<MachineFacts> read_pasted_machine(std::string_view text) {
  const std::optional<SmiTable> table = find_smi_table(text);
  if (!table) return std::nullopt;
  MachineFacts facts = pasted_cpus(*table, find_lscpu(text));
  PastedDevices(*table, facts).add();
  return facts;
}

}  // namespace rankfit
