#include <fmt/format.h>

#include <algorithm>

#include "backends/topology_source/sysfs/pci.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "base/lines.hpp"
#include "topology/nic_capacity.hpp"

namespace rankfit::sysfs {
namespace {

/// A ConnectX-8 or one of its successors, or a virtual function, which may be of either.
bool may_have_data_direct(const Nic& nic) {
  constexpr unsigned connectx8 = 0x1023;
  constexpr unsigned virtual_function = 0x101e;
  return nic.pci_device == virtual_function ||
         (nic.pci_device >= connectx8 && nic.pci_device < connectx8 + 8);
}

/// Pairs a function with the NICs of the one card on its NUMA node that has none yet.
bool pair_by_node(const PciLocation& function, std::vector<Nic>& nics) {
  std::vector<Nic*> candidates;
  for (Nic& nic : nics) {
    if (may_have_data_direct(nic) && !nic.data_direct && nic.location.numa == function.numa)
      candidates.push_back(&nic);
  }
  const auto on_other_card = [&](const Nic* nic) {
    return card_of(*nic) != card_of(*candidates.front());
  };
  if (candidates.empty() || std::ranges::any_of(candidates, on_other_card)) return false;
  for (Nic* nic : candidates) nic->data_direct = function;
  return true;
}

}  // namespace

void read_data_direct(const Tree& tree, Scan& scan, const std::function<DataDirectPairs()>& ask,
                      MachineFacts& facts) {
  if (std::ranges::none_of(facts.nics, may_have_data_direct)) return;
  const std::vector<PciDevice> functions = data_direct_functions(tree, scan.pci(tree));
  if (functions.empty()) return;
  const DataDirectPairs pairs = ask();
  PciBus bus(tree);
  std::vector<PciLocation> unpaired;
  for (const PciDevice& function : functions) {
    const PciLocation location = bus.locate(function);
    bool is_paired = false;
    for (Nic& nic : facts.nics) {
      const auto pair = pairs.find(nic.name);
      if (pair == pairs.end() || pair->second != function.address) continue;
      nic.data_direct = location;
      is_paired = true;
    }
    if (!is_paired) unpaired.push_back(location);
  }
  std::string unknown;
  for (const PciLocation& function : unpaired) {
    const bool is_alone = std::ranges::count(unpaired, function.numa, &PciLocation::numa) == 1;
    if (!is_alone || !pair_by_node(function, facts.nics))
      add_item(unknown, ", ", to_string(function.address()));
  }
  if (unknown.empty()) return;
  facts.assumptions.push_back(
      fmt::format("libmlx5 does not say which NICs have the Data Direct functions {}, so paths to "
                  "GPUs start at the NICs' own functions.",
                  unknown));
}

std::string data_direct_text(const DataDirectPairs& pairs) {
  std::string text;
  for (const auto& [name, address] : pairs)
    text += fmt::format("{} {}\n", name, to_string(address));
  return text;
}

DataDirectPairs captured_data_direct(const Tree& tree) {
  std::string text = tree.text(data_direct_file).value_or("");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  DataDirectPairs pairs;
  std::vector<std::string_view> words;
  in_context(data_direct_file, [&] {
    for_each_line(text, [&](std::string_view line) {
      split_words(line, words);
      if (words.size() != 2) refuse("{} is not a NIC's name and a PCI address", in_quotes(line));
      pairs[std::string(words[0])] = PciAddress::parse(words[1]);
    });
  });
  return pairs;
}

}  // namespace rankfit::sysfs
