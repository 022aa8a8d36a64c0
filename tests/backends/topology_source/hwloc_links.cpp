#include <fmt/format.h>

#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"

namespace rankfit::tests {
namespace {

std::string os_device(int index, std::string_view name, std::string_view inside = "") {
  return fmt::format(R"(<object type="OSDev" gp_index="{}" name="{}" osdev_type="1">{}</object>)",
                     index, name, inside);
}

/// A PCI device whose gp_index is 100 more than its bus.
std::string pci_card(int bus, std::string_view type, std::string_view inside = "") {
  return fmt::format(R"(<object type="PCIDev" gp_index="{}" pci_busid="0000:{:02x}:00.0" )"
                     R"(pci_type="{} [0000:0000] 00">{}</object>)",
                     100 + bus, bus, type, inside);
}

/// A machine of one CPU with these devices and one matrix. Its lengths are wrong, as after an
/// editor has wrapped the lines.
Topology with_matrix(const std::string& devices, std::string_view name, std::string_view indexes,
                     std::string_view values) {
  const bool mixed = indexes.find(':') != indexes.npos;
  return load_text(fmt::format(
      R"(<topology version="2.0"><object type="Machine" {0}><object type="NUMANode" os_index="0" {0}/>
<object type="PU" os_index="0" {0}/>{1}</object>
<{2} {3} nbobjs="{4}" name="{5}"><indexes length="1">{6}</indexes>
<u64values length="1">
  {7}
</u64values></{2}></topology>)",
      R"(cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1")", devices,
      mixed ? "distances2hetero" : "distances2",
      mixed ? R"(kind="25")" : R"(type="OSDev" kind="9" indexing="gp")",
      std::ranges::count(indexes, ' ') + 1, name, indexes, values));
}

std::string three_cards(std::string_view type, std::string_view driver) {
  std::string cards;
  for (int bus = 1; bus <= 3; ++bus) {
    cards += pci_card(bus, type, os_device(200 + bus, fmt::format("{}{}", driver, bus)));
  }
  return cards;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hwloc_links)

BOOST_AUTO_TEST_CASE(rows_may_come_in_any_order) {
  BOOST_TEST(link_words(with_matrix(three_cards("0302 [10de:15f9]", "nvml"), "NVLinkBandwidth",
                                    "203 201 202", "9 40000 0  40000 9 30000  0 30000 9")) ==
             "0-1 NVLink 30000; 0-2 NVLink 40000 x2");
}

BOOST_AUTO_TEST_CASE(switches_are_one_and_processors_are_none) {
  const std::string devices = three_cards("0302 [10de:1db8]", "nvml") +
                              pci_card(8, "0680 [10de:1ac2]") + pci_card(9, "0680 [10de:1ac2]") +
                              pci_card(10, "0680 [1014:04ea]");
  BOOST_TEST(
      link_words(with_matrix(devices, "NVLinkBandwidth",
                             "OSDev:201 OSDev:202 OSDev:203 PCIDev:108 PCIDev:109 PCIDev:110",
                             "0 0 0 50000 0 0  0 0 0 0 50000 0  0 0 0 0 0 50000 "
                             "0 0 0 0 0 0  0 0 0 0 0 0  0 0 0 0 0 0")) == "0-1 NVSwitch 50000 x2");
}

BOOST_AUTO_TEST_CASE(a_constant_xgmi_matrix_is_noted) {
  const std::string cards = three_cards("0380 [1002:740f]", "rsmi");
  const Topology flat =
      with_matrix(cards, "XGMIBandwidth", "201 202 203", "9 100000 0  100000 9 0  0 0 9");
  BOOST_TEST(link_words(flat) == "0-1 xGMI 100000");
  BOOST_TEST(mentions(flat.facts().notes.at(0), "nominal"));
  BOOST_TEST(with_matrix(cards, "XGMIBandwidth", "201 202 203", "9 50000 0  50000 9 0  0 0 9")
                 .facts()
                 .notes.empty());
}

BOOST_AUTO_TEST_CASE(xe_links_join_tiles_and_not_their_cards) {
  std::string cards;
  for (const int bus : {1, 2}) {
    const int card = 200 + 10 * bus;
    cards += pci_card(
        bus, "0380 [8086:0bd6]",
        os_device(card, "ze0", os_device(card + 1, "ze0.0") + os_device(card + 2, "ze0.1")));
  }
  BOOST_TEST(link_words(with_matrix(cards, "XeLinkBandwidth", "210 211 212 220 221 222",
                                    "0 0 0 40 20 20  0 0 0 20 0 20  0 0 0 20 20 0 "
                                    "40 20 20 0 0 0  20 0 20 0 0 0  20 20 0 0 0 0")) ==
             "0-1 on-device 200000; 0-3 Xe Link 20; 1-2 Xe Link 20; 2-3 on-device 200000");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
