#pragma once

#include <string>
#include <vector>

namespace rankfit::benchmarks {

struct Curve {
  std::string name;
  std::vector<std::pair<int, double>> seconds_by_ranks;
};

struct Panel {
  std::string title;
  std::vector<Curve> curves;  ///< the same contenders in each panel
};

/// Log-log panels side by side, as SVG.
std::string plot(const std::vector<Panel>& panels);

}  // namespace rankfit::benchmarks
