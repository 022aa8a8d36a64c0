#include "backends/topology_source/hwloc/hwloc.hpp"
#include "base/fail.hpp"

namespace rankfit {

MachineFacts read_hwloc_xml(pugi::xml_node /*topology*/) {
  fail(ErrorKind::not_built_in, "hwloc XML is not built in; build with RANKFIT_WITH_HWLOC=ON");
}

MachineFacts read_hwloc_synthetic(const std::string& /*description*/) {
  fail(ErrorKind::not_built_in,
       "synthetic machines are not built in; build with RANKFIT_WITH_HWLOC=ON");
}

}  // namespace rankfit
