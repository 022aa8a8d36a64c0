#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

struct KfdLink {
  int to_node = 0;
  int mbps = 0;            ///< 0 where the kernel gives none
  int narrowest_mbps = 0;  ///< of a single link
};

/// The direct xGMI links of one KFD node. KFD also lists the peers that are several hops away.
std::vector<KfdLink> xgmi_links_of(const Tree& tree, int node) {
  constexpr int xgmi = 11;
  constexpr int one_hop = 15;
  constexpr int one_hop_between_partitions = 41;
  const std::string folder = fmt::format("sys/class/kfd/kfd/topology/nodes/{}/io_links", node);
  std::vector<KfdLink> links;
  for (const int index : tree.numbered(folder, "")) {
    const std::string text = tree.text(fmt::format("{}/{}/properties", folder, index)).value_or("");
    const auto value = [&](const char* key) { return parse_integer(field(text, key)).value_or(0); };
    const int weight = value("weight");
    if (value("type") == xgmi && (weight <= one_hop || weight == one_hop_between_partitions)) {
      links.push_back({value("node_to"), value("max_bandwidth"), value("min_bandwidth")});
    }
  }
  return links;
}

void link_partitions(const std::vector<KfdGpu>& gpus, const PciAddress& device, int mbps,
                     std::vector<GpuLink>& links) {
  for (const KfdGpu& from : gpus) {
    for (const KfdGpu& to : gpus) {
      if (from.id.pci != device || to.id.pci != device || from.id >= to.id) continue;
      links.push_back({from.id, to.id, mbps, LinkKind::on_device});
    }
  }
}

/// The partitions of a device share its links, so only the first one's files are read: 64
/// partitions would otherwise take 4,000.
void read_kfd_links(const Tree& tree, MachineFacts& facts) {
  const std::vector<KfdGpu> gpus = kfd_gpus(tree);
  std::vector<GpuLink> links;
  std::set<PciAddress> read;
  bool nominal = false;
  for (const KfdGpu& from : gpus) {
    if (!read.insert(from.id.pci).second) continue;
    int on_device_mbps = 0;
    for (const KfdLink& link : xgmi_links_of(tree, from.node)) {
      const auto to = std::ranges::find(gpus, link.to_node, &KfdGpu::node);
      if (to == gpus.end()) continue;
      if (to->id.pci == from.id.pci) {
        on_device_mbps = link.mbps;
        continue;
      }
      nominal = nominal || link.mbps <= 0;
      links.push_back({{from.id.pci},
                       {to->id.pci},
                       link.mbps > 0 ? link.mbps : xgmi_mbps_of_model(from.pci_device),
                       LinkKind::xgmi,
                       link.narrowest_mbps > 0 ? link.mbps / link.narrowest_mbps : 0});
    }
    link_partitions(gpus, from.id.pci, on_device_mbps, links);
  }
  if (nominal) {
    facts.notes.emplace_back(use_published_xgmi(facts.gpus, links)
                                 ? "KFD gives no rate for xGMI links, so the published links of "
                                   "four MI250X modules are used."
                                 : "KFD gives no rate for xGMI links, so their rates are nominal.");
  }
  facts.gpu_links.insert(facts.gpu_links.end(), links.begin(), links.end());
}

constexpr std::string_view switch_name = "nvswitch";
constexpr std::string_view mig_mode_word = "mig-mode";
constexpr std::string_view domain_word = "domain";
constexpr std::string_view active_word = "active";
constexpr std::string_view fabric_failed_word = "fabric-failed";
constexpr std::string_view failure_word = "failure";

/// `words` are those of `line`.
void read_captured_line(std::string_view line, const std::vector<std::string_view>& words,
                        MachineFacts& facts) {
  const auto is = [&](std::size_t count, std::size_t at, std::string_view word) {
    return words.size() == count && to_lower(words[at]) == word;
  };
  const auto number = [&](std::size_t at) { return parse_integer(words[at]); };
  const auto device = [&]() -> DeviceCondition& {
    return facts.condition.devices[PciAddress::parse(words[0])];
  };
  if (to_lower(words[0]) == failure_word) {
    facts.condition.driver_failure = printable(trim(line.substr(failure_word.size())));
  } else if (is(2, 0, domain_word)) {
    facts.nvlink_domain = printable(to_lower(words[1]));
  } else if (is(2, 1, mig_mode_word)) {
    set_aside_empty_mig_gpu(PciAddress::parse(words[0]), facts);
  } else if (is(2, 1, fabric_failed_word)) {
    device().fabric_failed = true;
  } else if (is(3, 1, active_word) && number(2) >= 0) {
    device().active_nvlinks = number(2);
  } else if (words.size() != 4 || !number(2) || !number(3)) {
    refuse("{} is not two GPU ids, a rate in MB/s and a number of links", in_quotes(line));
  } else if (is(4, 1, switch_name)) {
    facts.switch_links.push_back({GpuId::parse(words[0]), *number(2), *number(3)});
  } else {
    facts.gpu_links.push_back(
        {GpuId::parse(words[0]), GpuId::parse(words[1]), *number(2), LinkKind::nvlink, *number(3)});
  }
}

}  // namespace

void read_links(const Tree& tree, MachineFacts& facts) {
  if (std::ranges::count(facts.gpus, Vendor::amd, &Gpu::vendor) > 1) read_kfd_links(tree, facts);
}

std::string nvlinks_text(const MachineFacts& facts) {
  std::string text;
  for (const GpuLink& link : facts.gpu_links) {
    if (link.kind != LinkKind::nvlink) continue;
    text += fmt::format("{} {} {} {}\n", to_string(link.from), to_string(link.to), link.mbps,
                        link.count);
  }
  for (const SwitchLink& link : facts.switch_links) {
    text += fmt::format("{} {} {} {}\n", to_string(link.gpu), switch_name, link.mbps, link.count);
  }
  for (const auto& [address, description] : facts.other_accelerators) {
    if (description == empty_mig_gpu)
      text += fmt::format("{} {}\n", to_string(address), mig_mode_word);
  }
  for (const auto& [address, device] : facts.condition.devices) {
    if (device.active_nvlinks)
      text += fmt::format("{} {} {}\n", to_string(address), active_word, *device.active_nvlinks);
    if (device.fabric_failed)
      text += fmt::format("{} {}\n", to_string(address), fabric_failed_word);
  }
  if (!facts.condition.driver_failure.empty())
    text += fmt::format("{} {}\n", failure_word, facts.condition.driver_failure);
  if (!facts.nvlink_domain.empty())
    text += fmt::format("{} {}\n", domain_word, facts.nvlink_domain);
  return text;
}

void read_captured_nvlinks(const Tree& tree, MachineFacts& facts) {
  std::string text = tree.text(nvlinks_file).value_or("");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::ranges::replace(text, '\t', ' ');
  for (const std::string_view line : split(text, '\n')) {
    std::vector<std::string_view> words = split(line, ' ');
    std::erase(words, "");
    if (!words.empty()) in_context(nvlinks_file, [&] { read_captured_line(line, words, facts); });
  }
}

}  // namespace rankfit::sysfs
