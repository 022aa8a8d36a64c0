#pragma once

#include <optional>
#include <rankfit/cpu_set.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// The matrix of `nvidia-smi topo -m`. It is square and symmetric.
struct SmiTable {
  /// Nearest first. NVLinks hide the PCIe path between their GPUs.
  enum class Route { self, pix, pxb, phb, node, sys, nvlink };

  struct Cell {
    Route route = Route::self;
    int nvlinks = 0;

    bool operator==(const Cell&) const = default;
  };

  struct Row {
    std::string label;  ///< GPU0, NIC0 or mlx5_0
    std::string name;   ///< from the legend of NICs, else the label
    std::vector<Cell> cells;
    CpuSet cpus;                     ///< empty if unknown
    std::vector<int> numa_nodes;     ///< ascending
    std::optional<int> memory_node;  ///< the NUMA node that the GPU's own memory is

    bool operator==(const Row&) const = default;
  };

  std::vector<Row> rows;  ///< the GPUs, then the NICs
  int gpus = 0;

  bool operator==(const SmiTable&) const = default;
};

/// Finds the table among other text; nothing if there is no trace of one. A table that is cut off,
/// or whose two halves differ, is an Error of kind input that names the row.
std::optional<SmiTable> find_smi_table(std::string_view text);

}  // namespace rankfit
