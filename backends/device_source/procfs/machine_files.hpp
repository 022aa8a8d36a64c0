#pragma once

#include <rankfit/sources.hpp>

#include "backends/topology_source/sysfs/scan.hpp"
#include "base/environment.hpp"

namespace rankfit {

/// The sys/, proc/ and dev/ files under a root, and the variables that filter what they show.
class MachineFiles {
 public:
  /// It borrows `environment`, and any `scan` of the same root. What that has kept is not read
  /// again.
  MachineFiles(const std::string& root, const Environment& environment,
               sysfs::Scan* scan = nullptr);

  [[nodiscard]] const sysfs::Tree& tree() const { return tree_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] std::vector<sysfs::NvidiaGpu> nvidia_gpus() const {
    return scan().nvidia_gpus(tree_);
  }
  [[nodiscard]] const std::vector<sysfs::KfdGpu>& kfd_gpus() const {
    return scan().kfd_gpus(tree_);
  }
  /// In PCI order, with or without a driver.
  [[nodiscard]] std::vector<sysfs::PciDevice> pci_gpus(Vendor vendor) const;
  /// How many of them are display adapters or integrated GPUs beside far stronger GPUs.
  [[nodiscard]] int minor_gpus(Vendor vendor) const;
  /// Whether dev/`name` exists and both its mode and the device cgroup let this process use it. It
  /// is not opened, as that would wake the GPU.
  [[nodiscard]] bool may_use(const std::string& name) const;

  /// Whether CUDA would find an MPS server, which it looks for even where no variable names one.
  [[nodiscard]] bool has_mps_server() const;

 private:
  [[nodiscard]] sysfs::Scan& scan() const { return scan_ != nullptr ? *scan_ : own_scan_; }

  std::string root_;
  sysfs::Tree tree_;
  const Environment& environment_;
  sysfs::Scan* scan_;
  mutable sysfs::Scan own_scan_;
};

/// What the files say of one vendor's GPUs.
struct FileAnswer {
  VisibleGpus visible;
  bool settled = false;      ///< if not, only `denied` holds, and `detail` says why
  int listed = 0;            ///< the GPUs that the kernel driver lists, visible or not
  bool unreachable = false;  ///< the runtime has no device file through which to find a GPU
};

FileAnswer nvidia_from_files(const MachineFiles& files);
FileAnswer amd_from_files(const MachineFiles& files);
FileAnswer intel_from_files(const MachineFiles& files);

/// Completes an answer whose `gpus` and `denied` are filled: `source` lists the GPUs, and those of
/// `variables` that are set filtered them.
void settle(FileAnswer& answer, const MachineFiles& files, std::string_view source,
            std::initializer_list<const char*> variables);

}  // namespace rankfit
