#include "core/order/slots.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit::order {
namespace {

int count_names(std::string_view names, char separator) {
  return names.empty() ? 0 : 1 + static_cast<int>(std::ranges::count(names, separator));
}

std::string_view nth_name(std::string_view names, char separator, int index) {
  for (; index > 0; --index) {
    const std::size_t end = names.find(separator);
    if (end == names.npos) return {};
    names.remove_prefix(end + 1);
  }
  return names.substr(0, names.find(separator));
}

/// How many parts the longest address has above the host and inside it.
struct AddressShape {
  int switches = 0;
  int inside = 0;

  [[nodiscard]] int parts() const { return switches + 1 + inside; }

  /// A part that a short address lacks is "", so hosts on one upper switch count as neighbours.
  [[nodiscard]] std::string_view part(const Slot& slot, int index) const {
    if (index == switches) return slot.host;
    if (index > switches) return nth_name(slot.inside, '/', index - switches - 1);
    // Two switches that both skip a level meet only above it, so each stands in for what it skips.
    std::string_view name;
    for (; name.empty() && index < switches; ++index) name = nth_name(slot.switches, '.', index);
    return name;
  }
};

AddressShape shape_of(const std::vector<Slot>& slots) {
  if (slots.empty()) refuse("there are no slots");
  if (std::ssize(slots) > limits::ranks)
    refuse("the slots are past the limit of {}", limits::ranks);
  AddressShape shape;
  for (const Slot& slot : slots) {
    shape.switches = std::max(shape.switches, count_names(slot.switches, '.'));
    shape.inside = std::max(shape.inside, count_names(slot.inside, '/'));
  }
  if (shape.parts() > most_address_parts)
    refuse("addresses of {} parts are past the limit of {}", shape.parts(), most_address_parts);
  return shape;
}

std::vector<std::int64_t> default_distances(AddressShape shape) {
  std::vector<std::int64_t> distances{1};
  for (int level = 1; level < shape.inside; ++level) distances.push_back(std::min(2 + level, 9));
  if (shape.inside > 0) distances.push_back(10);
  for (int level = 0; level <= shape.switches; ++level) distances.push_back(100 + 200 * level);
  return distances;
}

void check_distances(const std::vector<std::int64_t>& distances, AddressShape shape) {
  if (std::ssize(distances) != shape.parts() + 1) {
    refuse("the slots' addresses have {}, so {} distances are needed, not {}",
           counted(shape.parts(), "part"), shape.parts() + 1, distances.size());
  }
  if (!std::ranges::is_sorted(distances))
    refuse("distances go from the inside out, so none may be less than the one before");
  if (distances.front() < 0 || distances.back() > greatest_distance)
    refuse("distances must be from 0 to the limit of {}", greatest_distance);
}

/// Sorts `slot_at` so that each subtree is consecutive, in the order of first appearance. Returns
/// how many leading parts each position's address shares with the one before it.
std::vector<int> sort_into_subtrees(const std::vector<Slot>& slots, AddressShape shape,
                                    std::vector<int>& slot_at) {
  const int size = static_cast<int>(slots.size());
  std::vector<int> shared(size, 0);
  std::vector<int> subtree(size);
  for (int part = 0; part < shape.parts(); ++part) {
    for (int first = 0, end = 0; first < size; first = end) {
      for (++end; end < size && shared[end] == part;) ++end;
      const auto siblings = Range{first, end - first}.of(slot_at);
      std::map<std::string_view, int> number_of;
      for (const int slot : siblings) {
        subtree[slot] =
            number_of.try_emplace(shape.part(slots[slot], part), number_of.size()).first->second;
      }
      std::ranges::sort(siblings, {}, [&](int slot) { return std::pair(subtree[slot], slot); });
      for (int at = first + 1; at < end; ++at)
        shared[at] += subtree[slot_at[at]] == subtree[slot_at[at - 1]] ? 1 : 0;
    }
  }
  return shared;
}

/// The groups whose addresses agree in their first `parts` parts.
Level level_sharing(const std::vector<int>& parts_shared, int parts) {
  Level level;
  const int size = static_cast<int>(parts_shared.size());
  for (int first = 0, end = 1; end <= size; ++end) {
    if (end < size && parts_shared[end] >= parts) continue;
    level.add_group(end - first);
    first = end;
  }
  return level;
}

/// The strongest link, or 0 if all pairs are alike, as they are on NVSwitches.
int strongest_of_unlike(const LinkTable& table) {
  int weakest = -1;
  int strongest = 0;
  for (std::size_t one = 0; one < table.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      strongest = std::max(strongest, table[one][other]);
      weakest = weakest < 0 ? table[one][other] : std::min(weakest, table[one][other]);
    }
  }
  return weakest == strongest ? 0 : strongest;
}

}  // namespace

SlotTree::SlotTree(const Slots& slots, std::vector<std::int64_t> distances)
    : distances_(std::move(distances)) {
  const AddressShape shape = shape_of(slots.list);
  if (distances_.empty()) distances_ = default_distances(shape);
  check_distances(distances_, shape);
  between_hosts_ = distances_[shape.inside + 1];
  slot_at_ = identity(static_cast<int>(slots.list.size()));
  add_levels(sort_into_subtrees(slots.list, shape, slot_at_), shape.switches);
  if (!slots.link_tables.empty()) add_links(slots);
}

void SlotTree::add_levels(const std::vector<int>& parts_shared, int switch_parts) {
  nodes_ = level_sharing(parts_shared, switch_parts + 1);
  least_distance_ = distances_.front();
  const int parts = static_cast<int>(distances_.size()) - 1;
  for (int outwards = 0; outwards < parts; ++outwards) {
    Level level = level_sharing(parts_shared, parts - outwards);
    level.step = distances_[outwards + 1] - distances_[outwards];
    if (level.count() == size()) {
      least_distance_ += level.step;
    } else if (!levels_.empty() && levels_.back().count() == level.count()) {
      levels_.back().step += level.step;
    } else if (level.count() > 1) {
      levels_inside_ += level.count() > nodes_.count() ? 1 : 0;
      levels_.push_back(std::move(level));
    }
  }
}

void SlotTree::add_links(const Slots& slots) {
  link_tables_ = slots.link_tables;
  for (const LinkTable& table : link_tables_) strongest_link_.push_back(strongest_of_unlike(table));
  for (const Range node : nodes_.groups) {
    const int table = slots.list[slot_at_[node.first]].link_table;
    table_of_node_.push_back(table >= 0 && strongest_link_[table] > 0 ? table : -1);
    for (const int slot : node.of(slot_at_)) gpu_at_.push_back(slots.list[slot].gpu);
  }
}

std::int64_t SlotTree::distance(int one, int other) const {
  std::int64_t in_tree = least_distance_;
  for (const Level& level : levels_) {
    if (level.group_of[one] == level.group_of[other]) break;
    in_tree += level.step;
  }
  const int node = nodes_.group_of[one];
  if (node != nodes_.group_of[other] || !has_links(node)) return in_tree;
  const auto [low, high] = std::minmax(gpu_at_[one], gpu_at_[other]);
  if (low < 0) return in_tree;
  const auto percent = [&](std::int64_t points) { return (between_hosts_ * points + 99) / 100; };
  if (low == high) return std::min(in_tree, percent(1));
  const int table = table_of_node_[node];
  const int mbps = link_tables_[table][high][low];
  if (mbps <= 0) return std::min(between_hosts_, percent(20) + in_tree);
  const std::int64_t twice_strongest = 2 * std::int64_t{strongest_link_[table]};
  return percent(std::min<std::int64_t>(16, (twice_strongest + mbps - 1) / mbps));
}

}  // namespace rankfit::order
