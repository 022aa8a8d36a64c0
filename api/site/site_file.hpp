#pragma once

#include <functional>
#include <optional>
#include <rankfit/placement.hpp>
#include <string>
#include <vector>

namespace rankfit {

/// A value for an option that the command line or the program may not have given.
struct Default {
  OptionSetting setting;  ///< named with dashes
  std::string source;     ///< "/etc/rankfit.yaml:4" or "RANKFIT_OPTIONS"

  bool operator==(const Default&) const = default;
};

using Defaults = std::vector<Default>;

/// Adds a default in place of any earlier one for its option.
void override_default(Defaults& defaults, Default later);

/// All that is given must hold, and one value of each list.
struct NodeMatch {
  std::vector<std::string> hosts;  ///< shell patterns, or Slurm's lists such as nid[001-128]
  std::vector<int> cores;
  std::vector<int> gpus;
};

struct SiteEntry {
  NodeMatch match;
  Defaults settings;
};

struct SiteFile {
  Defaults defaults;
  std::vector<SiteEntry> nodes;
};

/// Checks every key and value, those of entries for other nodes too. A mistake is an Error of kind
/// input that starts with `path` and the line.
SiteFile parse_site_file(const std::string& text, const std::string& path);

/// What an entry is matched against. The machine is read only for an entry that asks about it.
struct SiteNode {
  std::string host;
  std::function<Topology()> machine;
};

/// The file's `defaults`, overridden by the first entry that matches.
Defaults defaults_for(const SiteFile& file, const SiteNode& node);

}  // namespace rankfit
