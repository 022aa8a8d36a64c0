#include "backends/topology_source/xml.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

struct NestingCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    return node.type() != pugi::node_element || depth() < limits::nesting;
  }
};

[[noreturn]] void refuse_malformed(std::string_view text, const pugi::xml_parse_result& result) {
  if (result.status == pugi::status_out_of_memory) {
    refuse("the XML has more elements than fit in memory");
  }
  const std::size_t offset = std::min<std::size_t>(result.offset, text.size());
  const auto line = 1 + std::ranges::count(text.substr(0, offset), '\n');
  const bool at_end = text.find('<', offset + 1) == text.npos;
  refuse("malformed XML at line {}: {}{}", line, to_lower(result.description()),
         at_end ? "; is the file truncated?" : "");
}

}  // namespace

pugi::xml_document parse_xml(std::string_view text) {
  pugi::xml_document document;
  const auto result = document.load_buffer(text.data(), text.size());
  if (!result) refuse_malformed(text, result);
  if (NestingCheck check; !document.traverse(check)) {
    refuse("the XML is past the limit of {} levels of nesting", limits::nesting);
  }
  if (document.document_element().next_sibling()) {
    refuse("the file holds more than one XML document; put each machine in a file of its own");
  }
  return document;
}

}  // namespace rankfit
