#include "backends/topology_source/hwloc/helper/helper.hpp"

int main() { return rankfit::hwloc::run_helper(); }
