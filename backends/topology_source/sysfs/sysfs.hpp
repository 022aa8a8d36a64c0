#pragma once

#include <functional>
#include <rankfit/topology.hpp>

#include "backends/topology_source/sysfs/scan.hpp"
#include "backends/topology_source/sysfs/tree.hpp"

namespace rankfit::sysfs {

/// The machine, but for its name and links. A tree without CPUs is an Error of kind input. If
/// `own_cpus`, the caller's mask, has every CPU, then so does its cpuset, which is left unread.
MachineFacts read_machine(const Tree& tree, Scan& scan, const CpuSet& own_cpus = {});

/// Adds the xGMI links that KFD lists.
void read_links(const Tree& tree, Scan& scan, MachineFacts& facts);

/// Fills in what files tell of `facts.condition`.
void read_condition(const Tree& tree, Scan& scan, MachineFacts& facts);

/// No file of Linux has NVLinks, so a capture keeps them in one of its own. Each line has a GPU,
/// another GPU or "nvswitch", the MB/s and the number of links; or it has a GPU and "mig-mode";
/// or a GPU, "active" and its number of active links; or a GPU and "fabric-failed"; or "domain"
/// and the node's NVLink domain; or "failure" and why NVML did not start.
inline constexpr const char* nvlinks_file = "nvlinks.txt";
std::string nvlinks_text(const MachineFacts& facts);
void read_captured_nvlinks(const Tree& tree, MachineFacts& facts);

/// For a NIC's name, the address of its Data Direct function.
using DataDirectPairs = std::map<std::string, PciAddress>;

/// Sets Nic::data_direct. No file of Linux says which function is whose, so `ask` is called if the
/// machine has any. The only adapter and the only function of a NUMA node are a pair without that.
void read_data_direct(const Tree& tree, Scan& scan, const std::function<DataDirectPairs()>& ask,
                      MachineFacts& facts);

/// A capture keeps the answer in a file of its own, with a name and an address on each line.
inline constexpr const char* data_direct_file = "data-direct.txt";
std::string data_direct_text(const DataDirectPairs& pairs);
DataDirectPairs captured_data_direct(const Tree& tree);

/// Saves the files in `folder`, which must be new or empty: whole or not at all, and with made-up
/// values in place of GPU UUIDs and MAC addresses.
void save_capture(const Recording& recording, const std::string& folder);

}  // namespace rankfit::sysfs
