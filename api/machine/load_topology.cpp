#include <sys/stat.h>

#include <algorithm>
#include <rankfit/load_topology.hpp>

#include "backends/topology_source/hwloc/hwloc.hpp"
#include "backends/topology_source/live/linux_machine.hpp"
#include "backends/topology_source/nccl/nccl.hpp"
#include "backends/topology_source/preset/presets.hpp"
#include "backends/topology_source/xml.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "formats/documents/topo_document.hpp"
#include "formats/machines/pasted_machine.hpp"

namespace rankfit {
namespace {

std::optional<std::string_view> after_scheme(std::string_view source, std::string_view scheme) {
  source = trim(source);
  if (to_lower(source.substr(0, scheme.size())) != scheme) return std::nullopt;
  return trim(source.substr(scheme.size()));
}

MachineFacts read_xml(const std::string& text) {
  const pugi::xml_document document = parse_xml(text);
  const pugi::xml_node root = document.document_element();
  const std::string_view kind = root.name();
  if (kind == "topology") return read_hwloc_xml(root);
  if (is_nccl_xml(document)) return read_nccl_xml(root);
  refuse("the XML starts with {}, not with hwloc's 'topology' or NCCL's 'system'", in_quotes(kind));
}

/// A paste may start with anything, even with a tag or a brace.
MachineFacts read_file(const std::string& path) {
  const std::string text = read_input_file(path);
  const std::string_view start = trim(text);
  if (start.starts_with("<?") || start.starts_with("<topology") || start.starts_with("<system"))
    return read_xml(text);
  if (const std::size_t field = text.find("\"package_cpus\""); field != text.npos) {
    // A ticket puts a prompt or a Markdown fence around it.
    const std::size_t first = start.starts_with('/') ? 0 : std::min(text.find('{'), field);
    const std::size_t fence = text.find("\n```", field);
    return read_topo_document(std::string_view(text).substr(0, fence).substr(first));
  }
  if (std::optional<MachineFacts> pasted = read_pasted_machine(text)) return std::move(*pasted);
  if (start.starts_with('<')) return read_xml(text);
  if (start.starts_with('{')) return read_topo_document(text);
  refuse(
      "the file is not a machine; that is hwloc or NCCL XML, the JSON of 'rankfit topo', the text "
      "of 'nvidia-smi topo -m', or a folder with a sys/ tree");
}

MachineFacts read_path(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0) {
    return S_ISDIR(status.st_mode) ? LinuxMachine().saved(path) : read_file(path);
  }
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  if (std::ranges::count(presets::preset_names(), name) > 0) {
    refuse("there is no such file; did you mean 'preset:{}'?", name);
  }
  return read_file(path);
}

/// A machine that gives no name of its own is called after its file or folder.
Topology named_after(std::string_view path, MachineFacts facts) {
  path = path.substr(0, path.find_last_not_of('/') + 1);
  for (const std::string_view suffix : {".xml", ".txt", ".md"}) {
    if (path.ends_with(suffix)) path.remove_suffix(suffix.size());
  }
  if (facts.name.empty()) facts.name = path.substr(path.rfind('/') + 1);
  return Topology(std::move(facts));
}

}  // namespace

Topology load_topology(const std::string& source, const std::string& relative_to) {
  if (source.empty()) return Topology(LinuxMachine().live(Links::skip));
  if (const auto name = after_scheme(source, "preset:")) return presets::preset(*name);
  if (const auto description = after_scheme(source, "synthetic:")) {
    return in_context(in_quotes(source), [&] {
      return named_after("synthetic", read_hwloc_synthetic(std::string(*description)));
    });
  }
  const bool as_given = relative_to.empty() || source.starts_with('/');
  const std::string path = as_given ? source : relative_to + '/' + source;
  return in_context(printable(path), [&] { return named_after(path, read_path(path)); });
}

}  // namespace rankfit
