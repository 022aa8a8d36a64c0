#include "bindings/c/topology.hpp"

#include "api/machine/chosen_topology.hpp"
#include "formats/documents/topo_document.hpp"
#include "formats/svg/machine_svg.hpp"

using namespace rankfit;
using namespace rankfit::c;

int rankfit_topology_load(const char* source, rankfit_topology** topology) {
  return make_handle(topology, [&] {
    return RankfitTopology{.value = chosen_topology(source != nullptr ? source : "", Links::read)};
  });
}

const char* rankfit_topology_json(rankfit_topology* topology) {
  return cached_text(topology, &RankfitTopology::json,
                     [](const RankfitTopology& own) { return topo_document(*own.value, "json"); });
}

const char* rankfit_topology_svg(rankfit_topology* topology) {
  return cached_text(topology, &RankfitTopology::svg,
                     [](const RankfitTopology& own) { return machine_svg(*own.value); });
}

const char* rankfit_topology_error_message(const rankfit_topology* topology) {
  return message_of(topology, "there is no topology");
}

void rankfit_topology_free(rankfit_topology* topology) { delete topology; }
