#include <fmt/format.h>

#include <algorithm>

#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

constexpr std::string_view switch_name = "nvswitch";
constexpr std::string_view mig_mode_word = "mig-mode";
constexpr std::string_view domain_word = "domain";
constexpr std::string_view active_word = "active";
constexpr std::string_view fabric_failed_word = "fabric-failed";
constexpr std::string_view failure_word = "failure";

/// `words` are those of `line`.
void read_captured_line(std::string_view line, const std::vector<std::string_view>& words,
                        MachineFacts& facts) {
  const auto is = [&](std::size_t count, std::size_t at, std::string_view word) {
    return words.size() == count && to_lower(words[at]) == word;
  };
  const auto number = [&](std::size_t at) { return parse_integer(words[at]); };
  const auto device = [&]() -> DeviceCondition& {
    return facts.condition.devices[PciAddress::parse(words[0])];
  };
  if (to_lower(words[0]) == failure_word) {
    facts.condition.driver_failure = printable(trim(line.substr(failure_word.size())));
  } else if (is(2, 0, domain_word)) {
    facts.nvlink_domain = printable(to_lower(words[1]));
  } else if (is(2, 1, mig_mode_word)) {
    set_aside_empty_mig_gpu(PciAddress::parse(words[0]), facts);
  } else if (is(2, 1, fabric_failed_word)) {
    device().fabric_failed = true;
  } else if (is(3, 1, active_word) && number(2) >= 0) {
    device().active_nvlinks = number(2);
  } else if (words.size() != 4 || !number(2) || !number(3)) {
    refuse("{} is not two GPU ids, a rate in MB/s and a number of links", in_quotes(line));
  } else if (is(4, 1, switch_name)) {
    facts.switch_links.push_back({GpuId::parse(words[0]), *number(2), *number(3)});
  } else {
    facts.gpu_links.push_back(
        {GpuId::parse(words[0]), GpuId::parse(words[1]), *number(2), LinkKind::nvlink, *number(3)});
  }
}

}  // namespace

std::string nvlinks_text(const MachineFacts& facts) {
  std::string text;
  for (const GpuLink& link : facts.gpu_links) {
    if (link.kind != LinkKind::nvlink) continue;
    text += fmt::format("{} {} {} {}\n", to_string(link.from), to_string(link.to), link.mbps,
                        link.count);
  }
  for (const SwitchLink& link : facts.switch_links) {
    text += fmt::format("{} {} {} {}\n", to_string(link.gpu), switch_name, link.mbps, link.count);
  }
  for (const auto& [address, description] : facts.other_accelerators) {
    if (description == empty_mig_gpu)
      text += fmt::format("{} {}\n", to_string(address), mig_mode_word);
  }
  for (const auto& [address, device] : facts.condition.devices) {
    if (device.active_nvlinks)
      text += fmt::format("{} {} {}\n", to_string(address), active_word, *device.active_nvlinks);
    if (device.fabric_failed)
      text += fmt::format("{} {}\n", to_string(address), fabric_failed_word);
  }
  if (!facts.condition.driver_failure.empty())
    text += fmt::format("{} {}\n", failure_word, facts.condition.driver_failure);
  if (!facts.nvlink_domain.empty())
    text += fmt::format("{} {}\n", domain_word, facts.nvlink_domain);
  return text;
}

void read_captured_nvlinks(const Tree& tree, MachineFacts& facts) {
  std::string text = tree.text(nvlinks_file).value_or("");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::ranges::replace(text, '\t', ' ');
  for (const std::string_view line : split(text, '\n')) {
    std::vector<std::string_view> words = split(line, ' ');
    std::erase(words, "");
    if (!words.empty()) in_context(nvlinks_file, [&] { read_captured_line(line, words, facts); });
  }
}

}  // namespace rankfit::sysfs
