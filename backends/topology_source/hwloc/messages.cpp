#include "backends/topology_source/hwloc/messages.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <sstream>

namespace rankfit::hwloc {
namespace {

/// Moves a message into or out of an archive, field by field.
template <class Archive>
class Fields {
 public:
  explicit Fields(Archive& archive) : archive_(archive) {}

  template <class... Values>
  void operator()(Values&... values) {
    (move(values), ...);
  }

 private:
  void move(Request& r) { (*this)(r.library, r.synthetic, r.xml); }
  void move(PlainXml& x) { (*this)(x.text, x.domains, x.pci_devices, x.numa_nodes, x.version); }
  void move(Answer& a) { (*this)(a.failure, a.facts); }
  void move(MachineFacts& m) {
    (*this)(m.name, m.cpus, m.allowed, m.cores, m.packages, m.l1_caches, m.l2_caches, m.l3_caches,
            m.efficiency_cpus, m.numa_nodes, m.gpus, m.nics, m.notes, m.gpu_links, m.switch_links,
            m.other_accelerators);
  }
  void move(Gpu& g) {
    (*this)(g.id, g.vendor, g.name, g.uuid, g.location, g.pci_class, g.pci_device, g.compute_units);
  }
  void move(Accelerator& a) { (*this)(a.address, a.description); }
  void move(Nic& n) { (*this)(n.name, n.fabric, n.ports, n.location, n.aliases, n.pci_device); }
  void move(NumaNode& n) { (*this)(n.id, n.cpus, n.has_memory, n.nearest, n.memory); }
  void move(PciLocation& p) { (*this)(p.chain, p.host_bridge, p.numa, p.near_cpus); }
  void move(std::string& text) { archive_(text); }
  void move(std::optional<CpuSet>& cpus) { move(cpus ? *cpus : cpus.emplace()); }
  void move(CpuSet& cpus) {
    std::vector ranges(cpus.ranges().begin(), cpus.ranges().end());
    move(ranges);
    cpus = CpuSet::from_ranges(std::move(ranges));
  }
  template <class Value>
  void move(std::vector<Value>& values) {
    std::size_t size = values.size();
    move(size);
    values.resize(size);
    for (Value& value : values) move(value);
  }
  template <class Value>
  void move(Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    archive_(cereal::binary_data(&value, sizeof value));
  }

  Archive& archive_;
};

template <class Message>
std::string encode(Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  Fields{archive}(message);
  return std::move(bytes).str();
}

template <class Message>
std::optional<Message> decode(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  cereal::BinaryInputArchive archive(stream);
  Message message;
  try {
    Fields{archive}(message);
  } catch (const cereal::Exception&) {
    return std::nullopt;
  }
  return message;
}

}  // namespace

std::string to_bytes(Request request) { return encode(request); }
std::string to_bytes(Answer answer) { return encode(answer); }

std::optional<Request> request_from(std::string bytes) { return decode<Request>(std::move(bytes)); }
std::optional<Answer> answer_from(std::string bytes) { return decode<Answer>(std::move(bytes)); }

}  // namespace rankfit::hwloc
