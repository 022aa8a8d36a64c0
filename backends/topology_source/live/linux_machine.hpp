#pragma once

#include <optional>
#include <rankfit/topology.hpp>
#include <string>

#include "backends/topology_source/sysfs/scan.hpp"
#include "backends/topology_source/sysfs/tree.hpp"

namespace rankfit {

/// Whether to read the links between this machine's GPUs, which starts NVML and takes many files of
/// KFD, and whether to read its NodeCondition too. Any other source is always read whole.
enum class Links { skip, read, read_with_condition };

/// An NCCL file that says where a machine's devices sit.
struct HintFile {
  std::string path;
  std::string text;
};

/// Reads a machine from the files of Linux, and from NCCL's hint file if there is one. With a
/// `recording`, it also gathers all that a capture needs to give the same machine. With a `scan`,
/// live() does not read again what that has kept.
class LinuxMachine {
 public:
  explicit LinuxMachine(sysfs::Recording* recording = nullptr, sysfs::Scan* scan = nullptr)
      : recording_(recording), scan_(scan) {}

  /// This machine. The hints are `given`, which overrule the kernel, else those of NCCL_TOPO_FILE
  /// or NCCL's default path. A bad given file is an Error of kind input, and another is a note.
  [[nodiscard]] MachineFacts live(Links links, const std::optional<HintFile>& given = {}) const;

  /// A folder with a sys/ tree. Neither the environment nor NVML is asked.
  [[nodiscard]] MachineFacts saved(const std::string& folder) const;

 private:
  void apply_given(const HintFile& file, MachineFacts& facts) const;
  void apply_found(const std::string& path, MachineFacts& facts) const;
  void record(const char* path, const std::string& text) const;

  sysfs::Recording* recording_;
  sysfs::Scan* scan_;
};

}  // namespace rankfit
