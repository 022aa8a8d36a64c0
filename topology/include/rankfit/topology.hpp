#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <map>
#include <memory>
#include <optional>
#include <rankfit/cpu_set.hpp>
#include <rankfit/devices.hpp>
#include <string>
#include <vector>

namespace rankfit {

/// `special` is memory that a program gets only by asking: a GPU's, CXL or persistent memory.
enum class MemoryKind { ordinary, high_bandwidth, special };

struct NumaNode {
  int id = 0;   ///< the OS number
  CpuSet cpus;  ///< may be empty (GPU memory), or the same as another node's (HBM)
  bool has_memory = true;
  std::optional<int> nearest;  ///< for a node without CPUs: the nearest that has some, if known
  MemoryKind memory = MemoryKind::ordinary;
};

struct DeviceCondition {
  std::optional<bool> has_driver;     ///< of a GPU
  std::optional<int> active_nvlinks;  ///< as NVML counts them
  bool fabric_failed = false;         ///< the GPU has tried to join its NVLink fabric, in vain
  int megatransfers = 0;              ///< of a NIC: the present speed of its slowest PCIe link
};

/// What a comparison of nodes needs and a placement does not. What is not known is empty or 0.
struct NodeCondition {
  std::string cpu_model;
  int memory_mebibytes = 0;    ///< of the NUMA nodes with CPUs
  std::string driver_version;  ///< of the GPUs' kernel module
  std::string driver_failure;  ///< why NVML does not start
  std::optional<bool> iommu_translates;
  std::optional<bool> has_peermem;
  int closed_nics = 0;  ///< those that are left out because the reader could not open them
  std::map<PciAddress, DeviceCondition> devices;
};

/// A machine as a source read it. Lists may be in any order, hold repeats and name offline CPUs.
struct MachineFacts {
  std::string name;               ///< a host or model name, for titles
  CpuSet cpus;                    ///< online
  std::optional<CpuSet> allowed;  ///< what the cpuset permits, if not all
  std::vector<CpuSet> cores;      ///< empty where the source names CPUs but not cores
  std::vector<CpuSet> packages;
  std::vector<CpuSet> l1_caches;
  std::vector<CpuSet> l2_caches;
  std::vector<CpuSet> l3_caches;
  CpuSet efficiency_cpus;  ///< those of the slower cores of a hybrid processor
  std::vector<NumaNode> numa_nodes;
  std::vector<Gpu> gpus;  ///< of every vendor, one for each partition
  std::vector<Nic> nics;
  std::vector<std::string> notes;  ///< what the source could not tell, in words for the user
  /// Each pair is needed in one direction only. Of a pair's repeats, the fastest is kept.
  std::vector<GpuLink> gpu_links;
  std::vector<SwitchLink> switch_links;
  CpuSet isolated_cpus;  ///< those that the kernel's isolcpus keeps from its scheduler
  std::vector<Accelerator> other_accelerators;
  /// Devices that a hint file places without saying what they are.
  std::vector<PciLocation> unidentified_devices;
  /// What the reader had to make up or guess, in words for the user. Plans repeat it.
  std::vector<std::string> assumptions;
  /// The CPUs' worth of time that the cgroup allows all of its processes together, if it limits
  /// that.
  std::optional<double> cpu_quota;
  /// "UUID.clique", equal on the nodes that NVLink joins, as in an NVL72 rack; empty if unknown.
  /// On this machine it is read with the links.
  std::string nvlink_domain;
  /// On this machine, only `rankfit topo`, `compare` and `show` read all of it.
  NodeCondition condition;
};

struct Core {
  CpuSet cpus;
  int package = 0;  ///< index into Topology::packages()
  int domain = 0;   ///< index into Topology::domains()
  int l3 = -1;      ///< index into Topology::l3_caches(), or -1
  bool efficiency = false;
};

/// CPUs that share their nearest memory: what ranks are spread over. NUMA nodes with the same CPUs
/// are one domain, and the CPUs of a package that are in no node are another.
struct NumaDomain {
  std::optional<int> node;  ///< the lowest NUMA node with these CPUs
  CpuSet cpus;
};

/// How far a rank's CPUs are from a device. `unknown` counts as neither local nor remote.
enum class Distance { local, package, remote, unknown };

RANKFIT_API std::string_view to_string(Distance distance);

/// One machine, immutable and cheap to copy. CPU objects are in hwloc's logical order, and devices
/// in PCI order. Any number of threads may read or copy one Topology at the same time.
class RANKFIT_API Topology {
 public:
  /// Throws an Error of kind input for facts past a limit, or that contradict one another.
  explicit Topology(MachineFacts facts);

  /// The facts in order, without repeats or offline CPUs, and with each device's locality complete.
  [[nodiscard]] const MachineFacts& facts() const;

  [[nodiscard]] const CpuSet& cpus() const { return facts().cpus; }
  [[nodiscard]] const CpuSet& allowed_cpus() const { return *facts().allowed; }
  /// Where the source names no cores, each CPU stands for one.
  [[nodiscard]] const std::vector<Core>& cores() const;
  [[nodiscard]] bool knows_cores() const { return !facts().cores.empty(); }
  [[nodiscard]] const std::vector<CpuSet>& packages() const { return facts().packages; }
  [[nodiscard]] const std::vector<CpuSet>& l3_caches() const { return facts().l3_caches; }
  [[nodiscard]] const std::vector<NumaDomain>& domains() const;
  /// The GPUs of the vendor that has most, without the minor ones; facts().gpus has all.
  [[nodiscard]] const std::vector<Gpu>& gpus() const;
  /// Whether gpus() are of several models, none of which is known to be far weaker.
  [[nodiscard]] bool has_unlike_gpus() const;
  [[nodiscard]] const std::vector<Nic>& nics() const { return facts().nics; }

  /// The GPU of any vendor with this id, or null.
  [[nodiscard]] const Gpu* find_gpu(const GpuId& id) const;
  /// As find_gpu, but an unknown id is an Error that lists the known ones.
  [[nodiscard]] const Gpu& gpu(const GpuId& id) const;
  /// Where this GPU, its parent device or an unidentified device with its address sits, or null.
  [[nodiscard]] const PciLocation* locate(const GpuId& id) const;

  /// The direct link between two GPUs, if any. GPUs on NVSwitches are all linked. So are the
  /// partitions of one device, at a higher rate than any other link, which is nominal if the source
  /// gives none. MIG instances have no links.
  [[nodiscard]] std::optional<GpuLink> link(const GpuId& from, const GpuId& to) const;
  /// That link's megabytes a second in one direction; 0 without one, and from a GPU to itself.
  [[nodiscard]] int link_mbps(const GpuId& from, const GpuId& to) const;
  /// Whether any two different devices are linked.
  [[nodiscard]] bool has_links() const;

  /// The ascending indexes of the cores that `cpus` touch.
  [[nodiscard]] std::vector<int> cores_of(const CpuSet& cpus) const;
  /// The ascending ids of the NUMA nodes that `cpus` touch, one for each domain.
  [[nodiscard]] std::vector<int> numa_of(const CpuSet& cpus) const;
  /// The ascending ids of all the NUMA nodes with ordinary memory beside `cpus`. CPUs that have
  /// none get their high-bandwidth memory, else the ordinary memory of their package or machine.
  [[nodiscard]] std::vector<int> memory_of(const CpuSet& cpus) const;
  /// The ascending ids of the NUMA nodes with high-bandwidth memory beside `cpus`; may be empty.
  [[nodiscard]] std::vector<int> hbm_of(const CpuSet& cpus) const;
  /// The distance from the nearest of `cpus`.
  [[nodiscard]] Distance distance(const CpuSet& cpus, const PciLocation& device) const;

 private:
  struct Indexed;
  std::shared_ptr<const Indexed> indexed_;
};

}  // namespace rankfit

#endif
