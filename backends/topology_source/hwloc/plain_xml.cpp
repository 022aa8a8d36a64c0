#include "backends/topology_source/hwloc/plain_xml.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <rankfit/pci.hpp>
#include <sstream>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit::hwloc {
namespace {

/// hwloc's masks are the kernel's with "0x" before each word, and nothing for a zero one.
CpuSet parse_bitmap(std::string_view name, std::string_view mask) {
  if (std::ranges::count(mask, ',') >= limits::cpus / 32) {
    refuse("a {} is past the limit of {} CPUs a node", printable(name), limits::cpus);
  }
  std::string words;
  for (std::string_view word : split(mask, ',')) {
    if (word.starts_with("0x")) word.remove_prefix(2);
    if (word == "f...f" && name != "cpuset") word = "ffffffff";  // and all above
    if (!word.empty() && !parse_integer<std::uint32_t>(word, 16)) {
      refuse("the {} {} is not a mask such as 0x0000ffff", printable(name), in_quotes(mask));
    }
    words.append(word.empty() ? "0" : word) += ',';
  }
  return CpuSet::parse_mask(std::string_view(words).substr(0, words.size() - 1));
}

/// libhwloc would quietly trim or move an object whose CPUs are not its parent's.
CpuSet checked_cpus(pugi::xml_node object, const std::optional<CpuSet>& around) {
  CpuSet cpus = parse_bitmap("cpuset", object.attribute("cpuset").value());
  if (!around && cpus.empty()) refuse("the machine's cpuset is empty");
  if (around && !around->includes(cpus)) {
    refuse("a {} has the CPUs {}, which are not all its parent's",
           printable(object.attribute("type").value()), in_quotes(to_string(cpus)));
  }
  return cpus;
}

void check_os_index(std::string_view type, std::string_view text) {
  const auto index = parse_integer<unsigned long long>(text);
  if (!index) refuse("a {} has the os_index {}, which is not a number", type, in_quotes(text));
  if (*index >= limits::cpus) {
    refuse("{} {} is past the limit of {} CPUs a node", type, *index, limits::cpus);
  }
}

void check_pci_type(std::string_view text) {
  std::string shape(text.substr(0, 16));
  std::ranges::replace_if(shape, [](unsigned char letter) { return std::isxdigit(letter); }, '0');
  if (shape != "0000 [0000:0000]") {
    refuse("the pci_type {} does not start as 0302 [10de:20b0] does", in_quotes(text));
  }
}

/// libhwloc takes any '>' for the end of a tag, and pugixml does not escape one in a value. So this
/// byte, which printable text never holds, replaces it until the document is printed.
constexpr char greater_than_mark = '\xff';

/// libhwloc refuses a list of numbers that an editor has wrapped or trimmed, as its length is off.
void respace_numbers(pugi::xml_node list) {
  std::istringstream words(list.text().get());
  std::string text;
  for (std::string word; words >> word;) text.append(word) += ' ';
  list.text() = text.c_str();
  list.attribute("length") = text.size();
}

class Rewriter {
 public:
  void rewrite(pugi::xml_node element, std::optional<CpuSet> cpus) {
    for (const pugi::xml_attribute attribute : element.attributes()) rewrite(attribute);
    const std::string_view tag = element.name();
    if (tag == "indexes" || tag == "u64values") respace_numbers(element);
    const bool object = tag == "object";
    const std::string_view type = object ? element.attribute("type").value() : "";
    if (object && element.attribute("cpuset")) cpus = checked_cpus(element, cpus);
    if (type == "NUMANode") ++plain.numa_nodes;
    if (type == "PU" || type == "NUMANode") {
      check_os_index(type, element.attribute("os_index").value());
    } else if (type == "PCIDev") {
      if (!element.attribute("pci_busid")) refuse("a PCIDev has no pci_busid");
      check_pci_type(element.attribute("pci_type").value());
      ++plain.pci_devices;
    }
    for (pugi::xml_node child = element.first_child(); child;) {
      const pugi::xml_node next = child.next_sibling();
      if (child.type() == pugi::node_element) {
        rewrite(child, cpus);
      } else if (object) {
        element.remove_child(child);
      }
      child = next;
    }
  }

  PlainXml plain;

 private:
  void rewrite(pugi::xml_attribute attribute) {
    const std::string_view name = attribute.name();
    const std::string_view value = attribute.value();
    if (name.ends_with("cpuset") || name.ends_with("nodeset")) {
      if (name != "cpuset") parse_bitmap(name, value);
    } else if (name == "pci_busid") {
      PciAddress address = PciAddress::parse(value);
      address.domain = domain_index(address.domain);
      attribute = to_string(address).c_str();
    } else if (name == "bridge_pci") {
      const std::size_t colon = value.find(':');
      const auto domain = parse_integer<std::uint32_t>(value.substr(0, colon), 16);
      if (!domain || colon == value.npos) refuse("{} is not a bus range", in_quotes(value));
      attribute = fmt::format("{:04x}{}", domain_index(*domain), value.substr(colon)).c_str();
    } else {
      std::string text = printable(value);
      std::ranges::replace(text, '>', greater_than_mark);
      attribute = text.c_str();
    }
  }

  std::uint32_t domain_index(std::uint32_t domain) {
    const auto [entry, added] = index_of_domain_.emplace(domain, plain.domains.size());
    if (added) plain.domains.push_back(domain);
    if (plain.domains.size() > limits::devices) {
      refuse("the PCI domains are past the limit of {} devices a node", limits::devices);
    }
    return entry->second;
  }

  std::map<std::uint32_t, std::uint32_t> index_of_domain_;
};

}  // namespace

PlainXml make_plain(pugi::xml_node topology) {
  const pugi::xml_node machine = topology.child("object");
  if (!machine) refuse("the <topology> holds no objects");
  if (machine.next_sibling("object")) refuse("the <topology> holds more than one machine");
  const std::string_view type = machine.attribute("type").value();
  if (type != "Machine") refuse("the top object is a {}, not one Machine", in_quotes(type));
  Rewriter rewriter;
  rewriter.plain.version = topology.attribute("version").value();
  rewriter.rewrite(topology, std::nullopt);
  std::ostringstream text;
  topology.print(text, "", pugi::format_raw);
  rewriter.plain.text = std::move(text).str();
  boost::algorithm::replace_all(rewriter.plain.text, std::string(1, greater_than_mark), "&gt;");
  return std::move(rewriter.plain);
}

}  // namespace rankfit::hwloc
