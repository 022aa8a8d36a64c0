#include "core/launch/nic_variables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "core/audit/finding_table.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

/// A variable, and one NIC as that variable spells it.
struct NicSetting {
  std::string variable;
  std::string value;
  bool takes_list = true;
};

/// The usual name is the RDMA device's where there is one, and the transports want that one even
/// if the user asked for the NIC by its interface. A NIC without a name is called by its address.
std::optional<std::string> device_name(const PlacedNic& nic) {
  const std::string& name = nic.names.empty() ? nic.name : nic.names.front();
  return name == to_string(nic.pci) ? std::nullopt : std::optional(name);
}

/// A NIC may have several interfaces, and the one that was asked for counts.
std::optional<std::string> interface_name(const PlacedNic& nic) {
  return nic.name == to_string(nic.pci) ? device_name(nic) : nic.name;
}

/// The provider ignores any other name, and the number of an hsn interface need not be the NIC's.
std::optional<std::string> cxi_name(const PlacedNic& nic) {
  const auto is_cxi = [](std::string_view name) {
    return name.starts_with("cxi") && parse_integer<unsigned>(name.substr(3));
  };
  if (is_cxi(nic.name)) return nic.name;
  const auto found = std::ranges::find_if(nic.names, is_cxi);
  return found == nic.names.end() ? std::nullopt : std::optional(*found);
}

std::optional<NicSetting> nic_setting(std::string variable, const std::optional<std::string>& name,
                                      bool takes_list = true) {
  if (!name) return std::nullopt;
  return NicSetting{std::move(variable), *name, takes_list};
}

std::optional<NicSetting> ucx_setting(const PlacedNic& nic) {
  if (nic.fabric == Fabric::slingshot) return std::nullopt;
  if (nic.fabric == Fabric::ethernet) return nic_setting("UCX_NET_DEVICES", interface_name(nic));
  auto setting = nic_setting("UCX_NET_DEVICES", device_name(nic));
  if (setting) setting->value += fmt::format(":{}", nic.port);
  return setting;
}

std::optional<NicSetting> ofi_setting(const PlacedNic& nic) {
  switch (nic.fabric) {
    case Fabric::slingshot:
      return nic_setting("FI_CXI_DEVICE_NAME", cxi_name(nic));
    case Fabric::efa:
      return nic_setting("FI_EFA_IFACE", device_name(nic));
    case Fabric::infiniband:
    case Fabric::roce:
      // Before libfabric 2.6, a list matches no device at all.
      return nic_setting("FI_VERBS_DEVICE_NAME", device_name(nic), /*takes_list=*/false);
    case Fabric::ethernet:
      return nic_setting("FI_TCP_IFACE", interface_name(nic), /*takes_list=*/false);
    case Fabric::omni_path:
      break;
  }
  return std::nullopt;
}

void steer_transport(EnvironmentChanges& changes, const Placement& placement,
                     std::string_view option,
                     std::optional<NicSetting> (*setting_for)(const PlacedNic&)) {
  const auto left_out = [&](std::string message) -> Finding& {
    return changes.findings.emplace_back(
        finding_for("nic-unset", {placement.rank}, std::move(message)));
  };
  for (const PlacedNic& nic : placement.nics) {
    const std::optional<NicSetting> setting = setting_for(nic);
    if (!setting) {
      left_out(fmt::format("{} knows no name for the {} NIC {}", option, to_string(nic.fabric),
                           nic.name));
      continue;
    }
    std::optional<std::string>& list = changes.variables[setting->variable];
    if (!list) {
      list = setting->value;
    } else if (setting->takes_list) {
      list->append(",").append(setting->value);
    } else {
      left_out(fmt::format("{} takes one NIC, so it names the rank's first", setting->variable))
          .severity = Severity::note;
    }
  }
}

}  // namespace

void steer_ucx(EnvironmentChanges& changes, const Placement& placement, OptionStyle style) {
  steer_transport(changes, placement, spell(style, "set", "ucx"), ucx_setting);
}

void steer_ofi(EnvironmentChanges& changes, const Placement& placement, OptionStyle style) {
  steer_transport(changes, placement, spell(style, "set", "ofi"), ofi_setting);
}

}  // namespace rankfit
