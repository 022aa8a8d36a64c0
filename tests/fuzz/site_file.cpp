// links: rankfit_api
#include "formats/site/site_file.hpp"

#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>
#include <rankfit/load_topology.hpp>

// A site's YAML, and the host patterns in it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  static const Topology machine = load_topology("preset:frontier");
  const std::string text(reinterpret_cast<const char*>(data), size);
  for (const char* start : {"", "defaults:\n  ", "nodes:\n- match:\n    host: "}) {
    try {
      const Settings none(Use::run);
      const DefaultSources sources{parse_site_file(start + text, "site.yaml")};
      // What the reader accepts, a run must accept too.
      const Defaults defaults = sources.for_node({"nid0042", [] { return machine; }}, none);
      if (none.with(defaults).list().size() != defaults.size()) std::abort();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  return 0;
}
