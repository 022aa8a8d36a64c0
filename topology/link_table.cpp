#include "topology/link_table.hpp"

#include <algorithm>
#include <utility>

namespace rankfit {
namespace {

/// No real link is this fast, and sums over a few links still fit an int.
constexpr int highest_link_mbps = 100'000'000;
/// The least rate given to partitions of one device whose source names none.
constexpr int nominal_on_device_mbps = 200'000;

std::pair<GpuId, GpuId> ends_of(const GpuLink& link) { return {link.from, link.to}; }

bool can_be_linked(const std::vector<Gpu>& sorted, const GpuId& id) {
  const auto gpu = std::ranges::lower_bound(sorted, GpuId{id.pci}, {}, &Gpu::id);
  return gpu != sorted.end() && gpu->id.pci == id.pci && !gpu->mig;
}

/// Sorts the links by `key`, and keeps the fastest of those with the same key.
template <class Link, class Key>
void keep_fastest_links(std::vector<Link>& links, Key key) {
  std::erase_if(links, [](const Link& link) { return link.mbps <= 0; });
  for (Link& link : links) link.mbps = std::min(link.mbps, highest_link_mbps);
  std::ranges::stable_sort(links, {},
                           [&](const Link& link) { return std::pair(key(link), -link.mbps); });
  const auto same = [&](const Link& one, const Link& other) { return key(one) == key(other); };
  links.erase(std::unique(links.begin(), links.end(), same), links.end());
}

}  // namespace

LinkTable::LinkTable(MachineFacts& facts) {
  std::erase_if(facts.gpu_links, [&](const GpuLink& link) {
    return link.from == link.to || !can_be_linked(facts.gpus, link.from) ||
           !can_be_linked(facts.gpus, link.to);
  });
  for (GpuLink& link : facts.gpu_links) {
    if (link.to < link.from) std::swap(link.from, link.to);
    if (link.from.pci == link.to.pci) link.kind = LinkKind::on_device;
  }
  keep_fastest_links(facts.gpu_links, ends_of);
  std::erase_if(facts.switch_links,
                [&](const SwitchLink& link) { return !can_be_linked(facts.gpus, link.gpu); });
  keep_fastest_links(facts.switch_links, [](const SwitchLink& link) { return link.gpu; });
  for (const Gpu& gpu : facts.gpus) {
    if (gpu.mig) in_mig_mode_.push_back(gpu.id.pci);
  }
  links_ = facts.gpu_links;
  switch_links_ = facts.switch_links;

  for (const GpuLink& link : links_) {
    if (link.from.pci == link.to.pci) continue;
    fastest_between_devices_ = std::max(fastest_between_devices_, link.mbps);
  }
  if (!switch_links_.empty() && switch_links_.front().gpu.pci != switch_links_.back().gpu.pci) {
    const int fastest = std::ranges::max(switch_links_, {}, &SwitchLink::mbps).mbps;
    fastest_between_devices_ = std::max(fastest_between_devices_, fastest);
  }
}

const GpuLink* LinkTable::listed(const GpuId& from, const GpuId& to) const {
  const auto ends = from < to ? std::pair(from, to) : std::pair(to, from);
  const auto link = std::ranges::lower_bound(links_, ends, {}, ends_of);
  return link != links_.end() && ends_of(*link) == ends ? &*link : nullptr;
}

const SwitchLink* LinkTable::to_switch(const GpuId& gpu) const {
  for (const GpuId& id : {gpu, GpuId{gpu.pci}}) {
    const auto link = std::ranges::lower_bound(switch_links_, id, {}, &SwitchLink::gpu);
    if (link != switch_links_.end() && link->gpu == id) return &*link;
  }
  return nullptr;
}

std::optional<GpuLink> LinkTable::find(const GpuId& from, const GpuId& to) const {
  if (from == to || std::ranges::binary_search(in_mig_mode_, from.pci)) return std::nullopt;
  const GpuLink* link = listed(from, to);
  if (from.pci == to.pci) {
    const int mbps = link != nullptr && link->mbps > fastest_between_devices_
                         ? link->mbps
                         : std::max(2 * fastest_between_devices_, nominal_on_device_mbps);
    return GpuLink{from, to, mbps, LinkKind::on_device};
  }
  if (link == nullptr && from.partition) link = listed({from.pci}, to);
  if (link == nullptr && to.partition) link = listed(from, {to.pci});
  if (link == nullptr && from.partition && to.partition) link = listed({from.pci}, {to.pci});
  if (link != nullptr) return GpuLink{from, to, link->mbps, link->kind, link->count};

  const SwitchLink* up = to_switch(from);
  const SwitchLink* down = up == nullptr ? nullptr : to_switch(to);
  if (down == nullptr) return std::nullopt;
  return GpuLink{from, to, std::min(up->mbps, down->mbps), LinkKind::nvswitch,
                 std::min(up->count, down->count)};
}

}  // namespace rankfit
