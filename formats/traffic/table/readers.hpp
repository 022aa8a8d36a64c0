#pragma once

#include "formats/traffic/table/csv_table.hpp"
#include "formats/traffic/table/layout.hpp"
#include "formats/traffic/traffic_file.hpp"

namespace rankfit::order {

// `layout` has what the user said, and what the table's shape settles.

TrafficFile read_pair_list(const CsvTable& table, Layout layout, const TrafficHints& hints);
TrafficFile read_matrix(const CsvTable& table, Layout layout, const TrafficHints& hints);

}  // namespace rankfit::order
