#pragma once

#include <map>

#include "cli/show/node_report.hpp"
#include "core/launch/launch_line.hpp"

namespace rankfit::cli {

struct ShownNode {
  std::string host;
  std::vector<int> ranks;  ///< by local rank
  int layout = 0;          ///< index into JobReport::layouts
};

/// A job's nodes in the order of their first ranks, with each layout held once.
struct JobReport {
  std::vector<NodeLayout> layouts;
  std::vector<ShownNode> nodes;
  std::map<int, std::string> pictures;  ///< SVG drawings of some of the layouts
  std::string launcher;
  std::string mpi_library;
  Relaunch relaunch;  ///< but for what the nodes tell

  /// The index of an equal layout, which is added if it is new.
  int intern(NodeLayout layout);
  [[nodiscard]] const NodeLayout& layout_of(const ShownNode& node) const {
    return layouts[node.layout];
  }
};

/// Drawings are large, so a job with more layouts has only its first ones drawn.
inline constexpr int most_pictures = 8;

struct JobSummary {
  int ranks = 0;
  long threads = 0;
  int gpus = 0;
  int ranks_on_gpu_nodes = 0;
  Score now;
  Score best;
  bool assumed_modulo = false;
  std::vector<Finding> findings;    ///< warnings first
  std::vector<std::string> remedy;  ///< see remedy()
};

JobSummary summarise(const JobReport& job);

bool has_warning(const JobReport& job);

/// The remedy on one line.
std::string remedy_line(const JobSummary& summary);

}  // namespace rankfit::cli
