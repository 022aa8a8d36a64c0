#pragma once

#include <functional>
#include <string>

#include "api/show/node_report.hpp"
#include "cli/options/options.hpp"

namespace rankfit::cli {

struct ShowOptions {
  bool check = false;
  bool threads = false;
  bool all = false;
  bool verbose = false;
  std::string format = "table";
  std::string scenario;
  PlanOptions placement;  ///< what the job asked for
  std::optional<int> pid;
  std::string job;
  std::vector<OptionSetting> given;  ///< all that is on the command line
};

/// `rankfit show` as both the command and its helper parse it.
Command show_command_running(std::function<int(const ShowOptions&)> run);

/// How to audit nodes for these options, with the site's defaults.
LayoutOptions layout_options(const ShowOptions& options);

/// The arguments that give the helper these options.
std::vector<std::string> helper_arguments(const ShowOptions& options);

}  // namespace rankfit::cli
