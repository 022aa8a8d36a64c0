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

struct DefaultSources {
  SiteFile site;
  Defaults user;

  /// The strongest default for each option that `given` takes.
  [[nodiscard]] Defaults for_node(const SiteNode& node, const Settings& given) const;
};

/// Whether RANKFIT_OFF asks that programs be started as they are.
bool is_switched_off(const Environment& environment);

}  // namespace rankfit
