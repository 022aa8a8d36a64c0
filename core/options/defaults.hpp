#pragma once

// Where options come from when the caller does not give them.

#include <functional>
#include <rankfit/topology.hpp>
#include <string>
#include <vector>

#include "base/environment.hpp"
#include "core/options/settings.hpp"

namespace rankfit {

/// Adds a default in place of any earlier one for its option.
void override_default(Defaults& defaults, Setting later);

/// All that is given must hold, and one value of each list.
struct NodeMatch {
  std::vector<std::string> hosts;  ///< shell patterns, or Slurm's lists such as nid[001-128]
  std::vector<int> cores;
  std::vector<int> gpus;
  std::vector<std::string> partitions;  ///< shell patterns, as are the next two
  std::vector<std::string> accounts;
  std::vector<std::string> users;
};

struct SiteEntry {
  NodeMatch match;
  Defaults settings;
};

struct SiteFile {
  Defaults defaults;
  std::vector<SiteEntry> nodes;  ///< the first that matches overrides `defaults`
};

/// What an entry is matched against. The machine is read only for an entry that asks about it.
struct SiteNode {
  std::string host;
  std::function<Topology()> machine;
};

/// Whose job this is. What is not known is empty, and matches no pattern.
struct JobOwner {
  std::string partition;
  std::string account;
  std::string user;
};

struct DefaultSources {
  SiteFile site;
  Defaults launcher;
  Defaults user;
  JobOwner owner;

  /// The strongest default for each option that `given` takes.
  [[nodiscard]] Defaults for_node(const SiteNode& node, const Settings& given) const;
};

/// Whether RANKFIT_OFF asks that programs be started as they are.
bool is_switched_off(const Environment& environment);

}  // namespace rankfit
