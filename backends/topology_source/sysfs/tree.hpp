#pragma once

#include <map>
#include <optional>
#include <rankfit/cpu_set.hpp>
#include <set>
#include <string>
#include <vector>

#include "base/posix/descriptor.hpp"

namespace rankfit::sysfs {

/// All that was read from a Tree, by path.
struct Recording {
  std::map<std::string, std::string> files;
  std::map<std::string, std::string> links;
  std::set<std::string> entries;  ///< those of listed folders that were used
};

/// The sys/ and proc/ files under a root. Paths are relative: "sys/devices/system/cpu/online".
/// What is missing or unreadable is unknown, never an error. Only one thread may use a tree.
class Tree {
 public:
  /// A root that cannot be opened is an Error of kind input. `recording` must outlive the tree.
  explicit Tree(const std::string& root = "/", Recording* recording = nullptr);

  /// Without the blanks around it.
  [[nodiscard]] std::optional<std::string> text(const std::string& path) const;
  [[nodiscard]] std::optional<int> number(const std::string& path) const;
  /// A file that holds something else than a list ("0-3,8"), or a mask, is an Error of kind input.
  [[nodiscard]] std::optional<CpuSet> cpu_list(const std::string& path) const;
  [[nodiscard]] std::optional<CpuSet> cpu_mask(const std::string& path) const;
  /// Whether the file exists and, for a device, both its mode and the device cgroup let this
  /// process use it. It is not opened.
  [[nodiscard]] bool may_use(const std::string& path) const;
  /// Where a symbolic link points.
  [[nodiscard]] std::optional<std::string> link(const std::string& path) const;
  /// A folder's entries, sorted.
  [[nodiscard]] std::vector<std::string> names(const std::string& folder) const;
  /// The N of each entry that is named `prefix`N, ascending.
  [[nodiscard]] std::vector<int> numbered(const std::string& folder, std::string_view prefix) const;

 private:
  [[nodiscard]] std::string from_root(const std::string& path) const;
  [[nodiscard]] Descriptor open(const std::string& path, int flags) const;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const;

  Descriptor root_;          // none for "/", whose paths are made absolute instead
  mutable Descriptor cpus_;  // the folder of the CPUs, once a file in it has been asked for
  Recording* recording_;
};

/// The rest of the line of `text` that starts with `key` and a blank, or "".
std::string_view field(std::string_view text, std::string_view key);

}  // namespace rankfit::sysfs
