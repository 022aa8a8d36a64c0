#pragma once

// How a request and its answer pass through the helper's pipes. A field that is not listed here
// arrives with its default value.

#include <cereal/archives/binary.hpp>
#include <sstream>

#include "backends/topology_source/hwloc/serve.hpp"
#include "core/serialization.hpp"

namespace rankfit {

template <class Archive>
void serialize(Archive& archive, PciLink& link) {
  archive(link.mbps, link.max_width, link.trained_width, link.captured);
}

template <class Archive>
void serialize(Archive& archive, PciHop& hop) {
  archive(hop.address, hop.link);
}

template <class Archive>
void serialize(Archive& archive, PciLocation& location) {
  archive(location.chain, location.host_bridge, location.numa, location.near_cpus,
          location.local_cpus);
}

template <class Archive>
void serialize(Archive& archive, Gpu& gpu) {
  archive(gpu.id, gpu.vendor, gpu.name, gpu.uuid, gpu.location, gpu.minor, gpu.pci_class,
          gpu.pci_device, gpu.compute_units);
}

template <class Archive>
void serialize(Archive& archive, GpuLink& link) {
  archive(link.from, link.to, link.mbps, link.kind, link.count);
}

template <class Archive>
void serialize(Archive& archive, SwitchLink& link) {
  archive(link.gpu, link.mbps, link.count);
}

template <class Archive>
void serialize(Archive& archive, Accelerator& device) {
  archive(device.address, device.description);
}

template <class Archive>
void serialize(Archive& archive, NicPort& port) {
  archive(port.number, port.state, port.megabits);
}

template <class Archive>
void serialize(Archive& archive, Nic& nic) {
  archive(nic.name, nic.fabric, nic.ports, nic.location, nic.aliases, nic.physical_function,
          nic.pci_device, nic.management);
}

template <class Archive>
void serialize(Archive& archive, NumaNode& node) {
  archive(node.id, node.cpus, node.has_memory, node.nearest, node.memory);
}

template <class Archive>
void serialize(Archive& archive, MachineFacts& facts) {
  archive(facts.name, facts.cpus, facts.allowed, facts.cores, facts.packages, facts.l1_caches,
          facts.l2_caches, facts.l3_caches, facts.efficiency_cpus, facts.numa_nodes, facts.gpus,
          facts.nics, facts.notes, facts.gpu_links, facts.switch_links, facts.isolated_cpus,
          facts.other_accelerators, facts.unidentified_devices, facts.condition.cpu_model,
          facts.condition.memory_mebibytes);
}

namespace hwloc {

template <class Archive>
void serialize(Archive& archive, PlainXml& xml) {
  archive(xml.text, xml.domains, xml.pci_devices, xml.numa_nodes, xml.version);
}

template <class Archive>
void serialize(Archive& archive, Request& request) {
  archive(request.library, request.synthetic, request.xml);
}

template <class Archive>
void serialize(Archive& archive, Answer& answer) {
  archive(answer.failure, answer.facts);
}

template <class Message>
std::string to_bytes(const Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(message);
  return std::move(bytes).str();
}

/// Throws cereal::Exception if the bytes are cut short.
template <class Message>
Message from_bytes(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

}  // namespace hwloc
}  // namespace rankfit
