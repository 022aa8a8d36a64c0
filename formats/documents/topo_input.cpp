#include <algorithm>
#include <array>
#include <limits>
#include <rankfit/paths.hpp>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/documents/json_input.hpp"
#include "formats/documents/topo_document.hpp"

namespace rankfit {
namespace {

/// A value of the document, whose errors say where it is. Later versions may add fields, so unknown
/// ones are passed over.
class TopoValue {
 public:
  TopoValue(const nlohmann::json& value, std::string path)
      : value_(value), path_(std::move(path)) {}

  [[nodiscard]] bool has(const char* key) const { return value_.contains(key); }
  [[nodiscard]] bool is_null() const { return value_.is_null(); }

  TopoValue operator[](const char* key) const {
    require(value_.is_object(), "an object");
    const std::string path = path_.empty() ? key : fmt::format("{}.{}", path_, key);
    if (!has(key)) refuse("{} is missing", path);
    return {value_[key], path};
  }

  template <class Read>
  [[nodiscard]] auto list(Read read) const {
    require(value_.is_array(), "a list");
    std::vector<std::invoke_result_t<Read, TopoValue>> items;
    for (const nlohmann::json& item : value_)
      items.push_back(
          std::invoke(read, TopoValue(item, fmt::format("{}[{}]", path_, items.size()))));
    return items;
  }

  [[nodiscard]] int number() const {
    require(value_.is_number_unsigned() && value_ <= std::numeric_limits<int>::max(),
            "a whole number that is not negative");
    return value_.get<int>();
  }
  [[nodiscard]] std::optional<int> number_or_null() const {
    return is_null() ? std::nullopt : std::optional(number());
  }
  [[nodiscard]] double amount() const {
    require(value_.is_number() && value_ > 0 && value_ <= std::numeric_limits<int>::max(),
            "a number above zero");
    return value_.get<double>();
  }
  [[nodiscard]] bool flag() const {
    require(value_.is_boolean(), "true or false");
    return value_.get<bool>();
  }
  [[nodiscard]] std::string text() const {
    require(value_.is_string(), "a string");
    return printable(value_.get_ref<const std::string&>());
  }
  [[nodiscard]] PciAddress address() const { return parsed<PciAddress>(); }
  [[nodiscard]] GpuId gpu_id() const { return parsed<GpuId>(); }

  /// From "0-3" or [0, 1, 2, 3].
  [[nodiscard]] CpuSet cpus() const {
    if (value_.is_string()) return parsed<CpuSet>();
    auto ranges =
        list([](const TopoValue& cpu) { return CpuSet::Range{cpu.number(), cpu.number()}; });
    return in_context(path_, [&] { return CpuSet::from_ranges(std::move(ranges)); });
  }

  /// The one of the enumerators up to `last` that `word_for` spells so.
  template <class Enum, class WordFor>
  [[nodiscard]] Enum word(Enum last, WordFor word_for) const {
    std::string known;
    for (int index = 0; index <= static_cast<int>(last); ++index) {
      const std::string_view word = word_for(static_cast<Enum>(index));
      if (to_lower(word) == to_lower(text())) return static_cast<Enum>(index);
      add_item(known, ", ", word);
    }
    refuse("{} is {}, and not one of {}", path_, in_quotes(text()), known);
  }
  template <class Enum>
  [[nodiscard]] Enum word(Enum last) const {
    return word(last, [](Enum value) { return to_string(value); });
  }

  /// For a field that repeats what others say, so that no edit of it is passed over.
  void require_agreement(bool agrees, std::string_view with) const {
    if (!agrees) refuse("{} does not agree with {}", path_, with);
  }

 private:
  void require(bool is_right, std::string_view wanted) const {
    if (!is_right) refuse("{} must be {}", path_.empty() ? "the document" : path_, wanted);
  }
  template <class Value>
  [[nodiscard]] Value parsed() const {
    const std::string spelt = text();
    return in_context(path_, [&] { return Value::parse(spelt); });
  }

  const nlohmann::json& value_;
  std::string path_;
};

PciLocation read_place(const TopoValue& device) {
  const TopoValue location = device["location"];
  PciLocation place{.chain = location["chain"].list([](const TopoValue& hop) {
                      return PciHop{hop["pci"].address(),
                                    {hop["mbps"].number(), hop["max_width"].number(),
                                     hop["trained_width"].number(), hop["captured"].flag()}};
                    }),
                    .host_bridge = location["host_bridge"].text(),
                    .numa = device["numa"].number_or_null(),
                    .near_cpus = location["near_cpus"].cpus(),
                    .c2c_mbps = location["c2c_mbps"].number(),
                    .stated_paths = location["stated_paths"].list([](const TopoValue& path) {
                      return StatedPath{path["to"].address(), path["type"].word(PathType::dis)};
                    })};
  location["chain"].require_agreement(
      !place.chain.empty() && place.chain.size() <= 2 * std::size_t{limits::nesting},
      "a device and its bridges");
  return place;
}

Gpu read_gpu(const TopoValue& entry) {
  Gpu gpu{.id = entry["id"].gpu_id(),
          .vendor = entry["vendor"].word(Vendor::intel),
          .name = entry["model"].text(),
          .uuid = entry["uuid"].text(),
          .location = read_place(entry),
          .pci_class = static_cast<unsigned>(entry["pci_class"].number()),
          .pci_device = static_cast<unsigned>(entry["pci_device"].number()),
          .compute_units = entry["compute_units"].number(),
          .mig = entry["mig"].flag()};
  entry["id"].require_agreement(gpu.id.pci == gpu.location.address(), "its location's chain");
  return gpu;
}

NicPort read_port(const TopoValue& port) {
  PortState state = PortState::unknown;
  if (!port["up"].is_null()) state = port["up"].flag() ? PortState::up : PortState::down;
  return {port["number"].number(), state, port["megabits"].number()};
}

Nic read_nic(const TopoValue& entry) {
  Nic nic{.name = entry["name"].text(),
          .fabric = entry["fabric"].word(Fabric::ethernet),
          .ports = entry["ports"].list(read_port),
          .location = read_place(entry),
          .aliases = entry["aliases"].list(&TopoValue::text),
          .pci_device = static_cast<unsigned>(entry["pci_device"].number())};
  if (!entry["physical_function"].is_null())
    nic.physical_function = entry["physical_function"].address();
  if (!entry["data_direct"].is_null()) nic.data_direct = read_place(entry["data_direct"]);
  entry["pci"].require_agreement(entry["pci"].address() == nic.location.address(),
                                 "its location's chain");
  entry["usable"].require_agreement(entry["usable"].flag() == nic.usable(), "its ports");
  return nic;
}

GpuLink read_link(const TopoValue& link) {
  return {link["from"].gpu_id(), link["to"].gpu_id(), link["mbps"].number(),
          link["kind"].word(LinkKind::on_device), link["count"].number_or_null().value_or(0)};
}

NumaNode read_node(const TopoValue& node) {
  return {node["id"].number(), node["cpus"].cpus(), node["memory"].flag(),
          node["nearest"].number_or_null(), node["kind"].word(MemoryKind::special, memory_word)};
}

NodeCondition read_condition(const TopoValue& entry) {
  const auto take = [](const TopoValue& from, const char* key, auto& field, auto read) {
    if (from.has(key)) field = std::invoke(read, from[key]);
  };
  NodeCondition condition;
  take(entry, "cpu_model", condition.cpu_model, &TopoValue::text);
  take(entry, "memory_mebibytes", condition.memory_mebibytes, &TopoValue::number);
  take(entry, "driver_version", condition.driver_version, &TopoValue::text);
  take(entry, "driver_failure", condition.driver_failure, &TopoValue::text);
  take(entry, "iommu_translates", condition.iommu_translates, &TopoValue::flag);
  take(entry, "has_peermem", condition.has_peermem, &TopoValue::flag);
  take(entry, "closed_nics", condition.closed_nics, &TopoValue::number);
  if (!entry.has("devices")) return condition;
  for (const TopoValue& item : entry["devices"].list([](const TopoValue& one) { return one; })) {
    DeviceCondition& device = condition.devices[item["pci"].address()];
    take(item, "has_driver", device.has_driver, &TopoValue::flag);
    take(item, "active_nvlinks", device.active_nvlinks, &TopoValue::number);
    take(item, "fabric_failed", device.fabric_failed, &TopoValue::flag);
    take(item, "megatransfers", device.megatransfers, &TopoValue::number);
  }
  return condition;
}

template <class Read>
auto both_lists(const TopoValue& first, const TopoValue& second, Read read) {
  auto items = first.list(read);
  std::ranges::move(second.list(read), std::back_inserter(items));
  return items;
}

void require_topo_document(const TopoValue& root) {
  if (root.has("ranks") || !root.has("numa"))
    refuse("this JSON is not a machine; 'rankfit topo --format json' writes one");
  if (const int schema = root["schema"].number(); schema != 1)
    refuse("the schema is {}, and this version of rankfit reads 1", schema);
  if (!root.has("core_cpus")) {
    refuse(
        "rankfit 0.2 and earlier left the cores and PCIe bridges out of this JSON; run 'rankfit "
        "topo --format json' again with a later version");
  }
}

void require_same_nodes(const TopoValue& root, const Topology& machine) {
  const auto require = [](const TopoValue& device, const PciLocation& location) {
    device["numa"].require_agreement(device["numa"].number_or_null() == location.numa,
                                     "its location's near_cpus");
  };
  const auto itself = [](const TopoValue& value) { return value; };
  for (const TopoValue& gpu : root["gpus"].list(itself))
    require(gpu, machine.gpu(gpu["id"].gpu_id()).location);
  for (const TopoValue& entry : root["nics"].list(itself)) {
    const PciAddress address = entry["pci"].address();
    require(entry, std::ranges::find(machine.nics(), address, [](const Nic& nic) {
                     return nic.location.address();
                   })->location);
  }
}

}  // namespace

MachineFacts read_topo_document(std::string_view json) {
  const nlohmann::json document = parse_json(json);
  const TopoValue root(document, "");
  require_topo_document(root);
  const auto sets = [&](const char* key) { return root[key].list(&TopoValue::cpus); };
  MachineFacts facts{
      .name = root["name"].text(),
      .cpus = root["cpus"].cpus(),
      .allowed = root["allowed"].cpus(),
      .cores = sets("core_cpus"),
      .packages = sets("package_cpus"),
      .l1_caches = sets("l1_cpus"),
      .l2_caches = sets("l2_cpus"),
      .l3_caches = sets("l3_cpus"),
      .efficiency_cpus = root["efficiency_cpus"].cpus(),
      .numa_nodes = root["numa"].list(read_node),
      .gpus = both_lists(root["gpus"], root["other_gpus"], read_gpu),
      .nics = root["nics"].list(read_nic),
      .gpu_links = both_lists(root["links"], root["other_links"], read_link),
      .isolated_cpus = root["isolated"].cpus(),
      .other_accelerators = root["other_accelerators"].list([](const TopoValue& device) {
        return Accelerator{device["pci"].address(), device["description"].text()};
      }),
      .unidentified_devices = root["unidentified_devices"].list(read_place),
      .assumptions = root["assumptions"].list(&TopoValue::text)};
  if (root.has("cpu_quota")) facts.cpu_quota = root["cpu_quota"].amount();
  if (root.has("nvlink_domain")) facts.nvlink_domain = to_lower(root["nvlink_domain"].text());
  if (root.has("condition")) facts.condition = read_condition(root["condition"]);

  const Topology machine(facts);
  root["cores"].require_agreement(root["cores"].number() == std::ssize(machine.facts().cores),
                                  "core_cpus");
  root["packages"].require_agreement(root["packages"].number() == std::ssize(machine.packages()),
                                     "package_cpus");
  require_same_nodes(root, machine);
  // The notes that follow from the machine itself will be made again.
  const std::vector<std::string> derived = topo_remarks(machine);
  facts.notes = root["notes"].list(&TopoValue::text);
  std::erase_if(facts.notes,
                [&](const std::string& note) { return std::ranges::count(derived, note) > 0; });
  return facts;
}

}  // namespace rankfit
