#pragma once

#include "core/audit/running_launches.hpp"

namespace rankfit::cli {

/// The report in the format that the options name.
std::string render_report(const JobReport& job, const Options& options);
std::string render_report(const WholeNodeReport& node, const Options& options);

/// The nodes that one table stands for.
struct NodeBlock {
  int layout = 0;
  std::string text;
};

/// A block for the nodes that are alike, or with `unfold` for each node.
std::vector<NodeBlock> render_blocks(const JobReport& job, bool unfold);

/// For ranks that were read from outside: their processes, then their threads. Otherwise nothing.
std::string render_processes(const NodeLayout& layout, const ShownNode& node);

/// The measured rates, and what they mean.
std::string render_measurement(const Measurement& measurement);

/// The findings, the totals, now against best, and the remedy.
std::string render_footer(const JobReport& job, bool colour);

std::string render_picture(const JobReport& job, bool unfold);

}  // namespace rankfit::cli
