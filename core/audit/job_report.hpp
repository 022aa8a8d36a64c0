#pragma once

#include <map>

#include "core/audit/node_report.hpp"
#include "core/compare/compare.hpp"
#include "core/launch/launch_line.hpp"
#include "core/measure/measurement.hpp"

namespace rankfit {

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
  Relaunch relaunch;                             ///< but for what the nodes tell
  std::vector<OptionSetting> other_run_options;  ///< that the job had beside the placement options
  std::optional<int> job_ranks;  ///< how many the whole job has, if the report covers only one node
  /// Of `nodes`, in their order; empty if they were not compared.
  Comparison comparison;
  std::optional<Measurement> measurement;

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
  std::vector<Finding> findings;  ///< warnings first
};

JobSummary summarise(const JobReport& job);

bool has_warning(const JobReport& job);

/// Adds how the job was launched, from the environment of one of its ranks. `command` is the path
/// of `rankfit` for the suggested line.
void describe_launch(JobReport& job, const Launcher& launcher, const Environment& environment,
                     const std::string& command, bool has_all_ranks = false);

/// The node's ranks and findings, as a plan has them.
Plan plan_of(const NodeLayout& layout, const ShownNode& node);

/// Draws one node's machine with its ranks. It is empty if no drawing is wanted.
using DrawNode = std::function<std::string(const Topology&, const NodeLayout&, const ShownNode&)>;

}  // namespace rankfit
