// links: rankfit_backends
#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include <fmt/format.h>
#include "backends/topology_source/hwloc/plain_xml.hpp"
#include "backends/topology_source/xml.hpp"

// hwloc's XML, as it is prepared for libhwloc.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const std::string machine = R"(<topology version="2.0"><object type="Machine" cpuset="0xf">)";
  for (const auto& [start, end] :
       {std::pair<std::string, std::string>(),
        {machine, "</object></topology>"},
        {machine + "<object ", "/></object></topology>"},
        {machine + R"(<object type="PCIDev" pci_type="0302 [10de:20b0]" pci_busid=")",
         R"("/></object></topology>)"}}) {
    try {
      const pugi::xml_document document = parse_xml(fmt::format("{}{}{}", start, text, end));
      const hwloc::PlainXml plain = hwloc::make_plain(document.document_element());
      if (plain.text.find("<!--") != std::string::npos &&
          plain.text.find("<![CDATA[") == std::string::npos)
        std::abort();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  return 0;
}
