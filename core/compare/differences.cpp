#include "core/compare/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.hpp"
#include "core/audit/finding_set.hpp"

namespace rankfit {
namespace {

enum class Measure {
  amount,   ///< one number, of which less is worse
  mode,     ///< one number, which must be the same
  word,     ///< one text, which must be the same
  level,    ///< a number for each device, of which less is worse
  working,  ///< 1 or 0 for each device
};

struct AspectRow {
  Aspect aspect;
  Measure measure;
  /// {own} and {usual} are the two values, {count} is "7 of 8", and {names} are the devices that
  /// differ.
  std::string_view words;
  std::string_view noun;  ///< what {own} counts
  EnumSet<Aspect> causes;
  int unit = 1;  ///< what the values are divided by
};

constexpr auto aspect_table = [] {
  using enum Aspect;
  using enum Measure;
  return std::to_array<AspectRow>({
      {packages, amount, "{count} sockets are present"},
      {cores, amount, "{count} cores are online", {}, {packages}},
      {threads_per_core, mode, "each core has {own}, not {usual}", "hardware thread"},
      {cpus, amount, "{count} CPUs are online", {}, {packages, cores, threads_per_core}},
      {numa_nodes, mode, "its CPUs are in {own}, not {usual}", "NUMA node", {packages}},
      {memory, amount, "{count} GiB of memory are present", {}, {packages}, 1024},
      {gpus, amount, "{count} GPUs are present"},
      {gpu_drivers, working, "{count} GPUs have a driver ({names} {has} none)"},
      {driver_starts, working, "the GPU driver does not start ({names})", {}, {gpu_drivers}},
      {driver_version, word, "the GPU driver's version is {own}, not {usual}"},
      {gpu_partitions, mode, "a GPU has up to {own}, not {usual}", "partition", {gpu_drivers}},
      {gpu_lanes, level, "PCIe reaches GPU {names} over {own}, not {usual}", "lane"},
      {gpu_bandwidth,
       level,
       "PCIe reaches GPU {names} at {own} GB/s at best, not {usual}",
       {},
       {gpu_lanes},
       1000},
      {nvlinks,
       level,
       "GPU {names} {has} {own}, not {usual}",
       "active NVLink",
       {gpus, gpu_drivers}},
      {gpu_links,
       level,
       "GPU {names} {has} {own} to other GPUs, not {usual}",
       "link",
       {gpus, gpu_drivers, nvlinks}},
      {gpu_fabric, working, "{count} GPUs have a working NVLink fabric ({names} {is} cut off)"},
      {gpu_locality, working, "{count} GPUs have a NUMA node ({names} {has} none)"},
      {gpus_by_numa,
       word,
       "the NUMA nodes have {own} GPUs, not {usual}",
       {},
       {packages, numa_nodes, gpus, gpu_locality}},
      {iommu, word, "the GPUs' IOMMU is {own}, not {usual}"},
      {peermem, working, "the module nvidia_peermem is not loaded"},
      {nics, amount, "{count} {fabric}NICs are present"},
      {ports, working, "{count} {fabric}ports are up ({names} {is} down)"},
      {port_rate, level, "the {fabric}rate of {names} is {own} Gb/s, not {usual}", {}, {}, 1000},
      {nic_lanes, level, "PCIe reaches {names} over {own}, not {usual}", "lane"},
      {nic_speed, level, "PCIe reaches {names} at {own} GT/s, not {usual}", {}, {}, 1000},
      {nic_locality, working, "{count} {fabric}NICs have a NUMA node ({names} {has} none)"},
      {nics_by_numa,
       word,
       "the NUMA nodes have {own} {fabric}NICs, not {usual}",
       {},
       {packages, numa_nodes, nics, nic_locality}},
  });
}();

static_assert(std::ranges::is_sorted(aspect_table, {}, &AspectRow::aspect) &&
              aspect_table.size() == static_cast<std::size_t>(Aspect::nics_by_numa) + 1);

const AspectRow& row_of(Aspect aspect) { return aspect_table.at(static_cast<std::size_t>(aspect)); }

struct Values {
  std::string own;
  std::string usual;
  std::vector<std::string> names;
  bool is_surplus = false;
};

Values numbers(const AspectRow& row, int own, int usual) {
  const auto spelt = [&](int value) {
    const double scaled = static_cast<double>(value) / row.unit;
    return scaled < 100 ? fmt::format("{:.3g}", scaled) : fmt::format("{:.0f}", scaled);
  };
  return {row.noun.empty() ? spelt(own) : counted(own, row.noun), spelt(usual)};
}

std::string worded(const TraitKey& key, const Values& values) {
  return fmt::format(
      fmt::runtime(row_of(key.aspect).words), fmt::arg("own", values.own),
      fmt::arg("usual", values.usual),
      fmt::arg("count", values.own + (values.is_surplus ? " instead of " : " of ") + values.usual),
      fmt::arg("names", abridged(values.names)),
      fmt::arg("is", values.names.size() == 1 ? "is" : "are"),
      fmt::arg("has", values.names.size() == 1 ? "has" : "have"),
      fmt::arg("fabric", key.fabric.empty() ? "" : key.fabric + ' '));
}

/// The kernel keeps a little memory for itself, and not the same on each boot. One module of 32 is
/// 3%.
bool is_as_much(Aspect aspect, std::int64_t own, std::int64_t usual) {
  return aspect == Aspect::memory ? std::abs(own - usual) * 50 <= usual : own == usual;
}

/// The node's devices for which the reference has none with the same value, each with the value
/// that the reference has instead. Where several could be meant, their places in PCI order decide.
std::vector<std::pair<const Reading*, int>> unmatched(const Trait& own, const Trait& reference) {
  std::vector<const Reading*> left;
  std::vector<int> wanted;
  const auto matches = [&](std::size_t at) {
    return own.size() == reference.size() && own[at].value == reference[at].value;
  };
  for (std::size_t at = 0; at < reference.size(); ++at) {
    if (!matches(at)) wanted.push_back(reference[at].value);
  }
  for (std::size_t at = 0; at < own.size(); ++at) {
    if (matches(at)) continue;
    if (const auto same = std::ranges::find(wanted, own[at].value); same != wanted.end()) {
      wanted.erase(same);
    } else {
      left.push_back(&own[at]);
    }
  }
  std::ranges::stable_sort(left, {}, &Reading::value);
  std::ranges::sort(wanted);
  // A device too many or too few is another aspect's. Here the node gets the benefit of the doubt.
  const std::size_t pairs = std::min(left.size(), wanted.size());
  std::vector<std::pair<const Reading*, int>> found;
  found.reserve(pairs);
  for (std::size_t at = 0; at < pairs; ++at)
    found.emplace_back(left[left.size() - pairs + at], wanted[at]);
  return found;
}

std::vector<Difference> device_differences(const TraitKey& key, const Trait& own,
                                           const Trait& reference) {
  const AspectRow& row = row_of(key.aspect);
  std::map<std::pair<int, int>, std::vector<std::string>> names_by_values;
  for (const auto& [reading, usual] : unmatched(own, reference))
    names_by_values[{reading->value, usual}].push_back(reading->text);
  std::vector<Difference> found;
  for (auto& [pair, names] : names_by_values) {
    const auto [value, usual] = pair;
    const auto working = static_cast<int>(std::ranges::count(own, 1, &Reading::value));
    const int differing = static_cast<int>(names.size());
    if (row.measure == Measure::working && value > usual) {
      // The row's words are for the node that lacks something, which is the reference.
      for (const Difference& lack : device_differences(key, reference, own))
        found.push_back(
            {"it has more than the node that it is compared with, where " + lack.words, false});
      continue;
    }
    Values values = row.measure == Measure::working ? numbers(row, working, working + differing)
                                                    : numbers(row, value, usual);
    values.names = std::move(names);
    found.push_back({worded(key, values), value < usual});
  }
  return found;
}

}  // namespace

std::vector<Difference> differences(const TraitKey& key, const Trait& own, const Trait& reference) {
  const AspectRow& row = row_of(key.aspect);
  if (row.measure == Measure::level || row.measure == Measure::working)
    return device_differences(key, own, reference);
  const auto& [value, text] = own.front();
  const auto& [usual, usual_text] = reference.front();
  if (is_as_much(key.aspect, value, usual) && text == usual_text) return {};
  // Another driver version is only a note, lest a health check drain each node just updated.
  if (row.measure == Measure::word)
    return {{worded(key, {text, usual_text}), key.aspect != Aspect::driver_version}};
  const bool falls_short = row.measure == Measure::mode || value < usual;
  Values values = numbers(row, value, usual);
  values.is_surplus = !falls_short;
  return {{worded(key, values), falls_short}};
}

EnumSet<Aspect> causes_of(Aspect aspect) { return row_of(aspect).causes; }

std::pair<std::vector<int>, std::string_view> order_of(Aspect aspect, const Trait& trait) {
  std::vector<int> values(trait.size());
  std::ranges::transform(trait, values.begin(), &Reading::value);
  std::ranges::sort(values);
  const bool is_word = row_of(aspect).measure == Measure::word;
  return {std::move(values), is_word ? std::string_view(trait.front().text) : std::string_view()};
}

}  // namespace rankfit
