#include "core/audit/nics_in_use.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace rankfit {
namespace {

constexpr std::array transport_variables{"UCX_NET_DEVICES",      "FI_CXI_DEVICE_NAME",
                                         "FI_VERBS_DEVICE_NAME", "FI_VERBS_IFACE",
                                         "FI_EFA_IFACE",         "OMPI_MCA_btl_openib_if_include",
                                         "NCCL_IB_HCA"};

std::optional<std::string_view> cray_domain(std::string_view line) {
  constexpr std::string_view key = ", domain_name=";
  const std::size_t start = line.find(key);
  if (start == line.npos) return std::nullopt;
  line.remove_prefix(start + key.size());
  const std::size_t end = line.find(',');
  if (line.find("numa_node=", end) == line.npos) return std::nullopt;
  return line.substr(0, end);
}

bool is_cray_report(std::string_view line) {
  const auto holds = [&](std::string_view words) { return line.find(words) != line.npos; };
  return cray_domain(line) || (line.starts_with("PE ") && (holds("NIC") || holds("nic_index")));
}

/// "mlx5_0:1,mlx5_1:1". A list of what to leave out, or "all", does not say which are used.
std::vector<std::string> listed_nics(std::string_view list) {
  list = trim(list);
  if (list.starts_with('^') || list == "all") return {};
  if (list.starts_with('=')) list.remove_prefix(1);
  std::vector<std::string> names;
  for (const std::string_view entry : split(list, ',')) {
    // Only the device and its port count.
    if (!entry.empty()) names.emplace_back(entry.substr(0, entry.find(':', entry.find(':') + 1)));
  }
  return names;
}

}  // namespace

NicsInUse nics_in_use(std::string_view written_by_init, const Environment& environment) {
  NicsInUse reported{.source = "Cray MPICH's report"};
  for (const std::string_view line : split(written_by_init, '\n')) {
    if (const auto domain = cray_domain(line)) reported.names.emplace_back(*domain);
  }
  if (!reported.names.empty()) return reported;

  for (const char* const variable : transport_variables) {
    std::vector<std::string> names = listed_nics(lookup(environment, variable).value_or(""));
    if (!names.empty()) return {std::move(names), variable};
  }
  return {};
}

bool is_nic_variable(std::string_view source) {
  return std::ranges::count(transport_variables, source) > 0;
}

std::string without_cray_report(std::string_view written) {
  std::string rest;
  while (!written.empty()) {
    const std::size_t length = std::min(written.find('\n'), written.size() - 1) + 1;
    if (!is_cray_report(written.substr(0, length))) rest += written.substr(0, length);
    written.remove_prefix(length);
  }
  return trim(rest).empty() ? "" : rest;
}

}  // namespace rankfit
