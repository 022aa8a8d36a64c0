#include "formats/documents/comparison_document.hpp"

#include <nlohmann/json.hpp>

#include "formats/documents/document.hpp"

namespace rankfit {

std::string comparison_document(const Comparison& comparison, std::string_view format) {
  DocumentWriter writer(format);
  writer.list("findings");
  for (const Finding& finding : comparison.findings) {
    writer.item({{"code", finding.code},
                 {"severity", to_string(finding.severity)},
                 {"hosts", comparison.hosts_of(finding.ranks)},
                 {"message", finding.message}});
  }
  writer.field("exclude", comparison.hosts_of(comparison.faulty_nodes()));
  writer.field("nodes", comparison.hosts.size());
  writer.list("kinds");
  for (const auto& [models, nodes] : comparison.kinds)
    writer.item({{"models", models}, {"hosts", comparison.hosts_of(nodes)}});
  return std::move(writer).finish();
}

}  // namespace rankfit
