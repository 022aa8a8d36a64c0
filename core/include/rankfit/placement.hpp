#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <optional>
#include <rankfit/paths.hpp>
#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit {

enum class Severity { note, warning };

RANKFIT_API std::string_view to_string(Severity severity);

/// A value for one option, both as on the command line: {"cores-per-rank", "4"}. A switch has the
/// value "true", and an empty value stands for the option's default.
struct OptionSetting {
  std::string name;
  std::string value;

  bool operator==(const OptionSetting&) const = default;
};

/// Something that the user should know. docs/findings.md lists the codes, which never change.
struct Finding {
  std::string code;
  Severity severity = Severity::note;
  std::vector<int> ranks;  ///< ascending
  std::string message;
  /// Settings that fix it, which the message names too. They were tried by deciding again.
  std::vector<OptionSetting> advice;

  bool operator==(const Finding&) const = default;
};

struct PlacedGpu {
  GpuId id;
  int ordinal = 0;  ///< in this rank's own visible list: the argument for cudaSetDevice
  Distance distance = Distance::unknown;
  std::optional<int> numa;
  Vendor vendor = Vendor::nvidia;
  std::string uuid;

  bool operator==(const PlacedGpu&) const = default;
};

struct PlacedNic {
  std::string name;
  PciAddress pci;
  PathType path = PathType::dis;  ///< from the rank's GPU, or from its CPUs if it has none
  int mbps = 0;                   ///< megabytes a second over that path
  Fabric fabric = Fabric::ethernet;
  int port = 1;  ///< its first port that is not down
  /// Everything that it is called, with its usual name first. `name` is the one that was asked for.
  std::vector<std::string> names;

  bool operator==(const PlacedNic&) const = default;
};

/// What one rank gets.
struct Placement {
  int rank = 0;
  std::string host;
  int local_rank = 0;
  CpuSet cpus;
  std::vector<int> numa;  ///< the NUMA nodes of `cpus`
  std::vector<PlacedGpu> gpus;
  std::vector<PlacedNic> nics;
  /// From place(): those that name this rank. One that concerns over 1,024 ranks names no other.
  std::vector<Finding> findings;
  std::vector<int> memory_nodes;  ///< the NUMA nodes of all the ordinary memory beside `cpus`
  std::vector<int> hbm_nodes;     ///< those of the high-bandwidth memory beside them
  int cores = 0;                  ///< how many cores `cpus` touch
  /// Under a CPU quota: the most threads that this rank's part of it keeps busy.
  std::optional<int> thread_limit;

  /// How many compute threads to start: one for each core, within the quota.
  [[nodiscard]] int threads() const {
    return thread_limit && *thread_limit < cores ? *thread_limit : cores;
  }

  bool operator==(const Placement&) const = default;
};

/// What the ranks of a node or of a job get, in rank order.
struct Plan {
  std::vector<Placement> ranks;
  std::vector<Finding> findings;
};

}  // namespace rankfit

#endif
