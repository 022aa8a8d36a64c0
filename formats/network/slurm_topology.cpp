#include "formats/network/slurm_topology.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/fail.hpp"
#include "base/names.hpp"
#include "base/sort_unique.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"
#include "core/options/values.hpp"
#include "core/order/levels.hpp"

namespace rankfit::order {

void SlurmTopology::add_switch(std::string_view name, std::string_view children,
                               std::string_view nodes) {
  const int index = define(name, DomainKind::leaf_switch);
  for (const std::string& child : names_in(children)) {
    const int below = switch_named(child);
    listings_[index].switches.push_back(below);
    if (int& parent = facts_.switches[below].parent; parent == NetworkFacts::no_parent)
      parent = index;
  }
  attach(index, nodes);
}

void SlurmTopology::add_block(std::string_view name, std::string_view nodes) {
  attach(define(name, DomainKind::block), nodes);
}

void SlurmTopology::add_larger_block(std::string_view blocks) {
  std::vector<int> members;
  for (const std::string& name : names_in(blocks)) {
    const auto block = switch_index_.find(name);
    if (block == switch_index_.end()) refuse("no line above defines the block {}", in_quotes(name));
    members.push_back(block->second);
  }
  join_blocks(members, std::string(blocks));
  has_larger_blocks_ = true;
}

void SlurmTopology::set_block_sizes(std::string_view list) {
  if (!block_sizes_.empty()) refuse("the sizes of the blocks are given twice");
  std::vector<int> sizes;
  for (const std::string_view size : parse_items(list))
    sizes.push_back(parse_number_between(size, 1, limits::ranks));
  sort_unique(sizes);
  for (const int size : sizes) {
    if (size % sizes.front() != 0 || !std::has_single_bit<unsigned>(size / sizes.front()))
      refuse("the block size {} is not {} times a power of two", size, sizes.front());
  }
  block_sizes_ = std::move(sizes);
}

Network SlurmTopology::network() && {
  for (std::size_t index = 0; index < listings_.size(); ++index) {
    if (listings_[index].is_defined) continue;
    const NetworkFacts::Switch& listed = facts_.switches[index];
    refuse("{} lists the switch {}, which no line defines",
           in_quotes(facts_.switches[listed.parent].name), in_quotes(listed.name));
  }
  if (!block_sizes_.empty() && facts_.domains != DomainKind::block)
    refuse("the file has sizes of blocks, but no blocks");
  note_overlaps();
  if (!has_larger_blocks_) join_blocks_by_size();
  // scontrol lists all the nodes below an upper switch too. They count there if no leaf has them.
  std::ranges::move(below_upper_switches_, std::back_inserter(facts_.attachments));
  return Network(std::move(facts_));
}

int SlurmTopology::switch_named(std::string_view name) {
  const auto [entry, is_new] = switch_index_.try_emplace(std::string(name), listings_.size());
  if (is_new) {
    facts_.switches.push_back({std::string(name)});
    listings_.emplace_back();
  }
  return entry->second;
}

int SlurmTopology::define(std::string_view name, DomainKind kind) {
  if (!listings_.empty() && kind != facts_.domains)
    refuse("the file has both switches and blocks, and Slurm uses only one kind");
  facts_.domains = kind;
  const int index = switch_named(name);
  if (std::exchange(listings_[index].is_defined, true))
    refuse("{} is defined twice", in_quotes(name));
  return index;
}

std::vector<std::string> SlurmTopology::names_in(std::string_view list) {
  if (trim(list).empty()) return {};
  std::vector<std::string> names = expand_host_list(list, name_bytes_left_);
  names_read_ += names.size();
  if (names_read_ > limits::ranks) refuse("the names are past the limit of {}", limits::ranks);
  return names;
}

void SlurmTopology::attach(int leaf, std::string_view nodes) {
  Listing& listing = listings_[leaf];
  for (std::string& host : names_in(nodes)) {
    if (!listing.switches.empty()) {
      below_upper_switches_.push_back({std::move(host), leaf});
      continue;
    }
    listing.leaves_of_nodes.push_back(
        leaf_of_node_.try_emplace(to_lower(host), leaf).first->second);
    facts_.attachments.push_back({std::move(host), leaf});
  }
}

void SlurmTopology::join_blocks(std::span<const int> blocks, std::string name) {
  const int larger = static_cast<int>(facts_.switches.size());
  facts_.switches.push_back({std::move(name)});
  listings_.push_back({.is_defined = true});
  for (int top : blocks) {
    for (int levels = 1; facts_.switches[top].parent != NetworkFacts::no_parent; ++levels) {
      if (levels == most_switch_levels)
        refuse("the blocks are past the limit of {} levels", most_switch_levels);
      top = facts_.switches[top].parent;
    }
    if (top != larger) facts_.switches[top].parent = larger;
  }
}

void SlurmTopology::join_blocks_by_size() {
  const std::vector<int> blocks = identity(static_cast<int>(listings_.size()));
  for (std::size_t level = 1; level < block_sizes_.size(); ++level) {
    const std::size_t each = block_sizes_[level] / block_sizes_.front();
    if (each >= blocks.size()) break;
    for (std::size_t first = 0; first < blocks.size(); first += each) {
      join_blocks(std::span(blocks).subspan(first, std::min(each, blocks.size() - first)),
                  facts_.switches[first].name);
    }
  }
}

/// A second spine over the same leaves adds nothing to the tree. One over other leaves does.
void SlurmTopology::note_overlaps() {
  std::vector<std::string> overlapping;
  for (std::size_t index = 0; index < listings_.size(); ++index) {
    std::vector<int> firsts = listings_[index].leaves_of_nodes;
    for (const int below : listings_[index].switches)
      firsts.push_back(facts_.switches[below].parent);
    if (std::ranges::adjacent_find(firsts, std::not_equal_to()) != firsts.end())
      overlapping.push_back(facts_.switches[index].name);
  }
  if (overlapping.empty()) return;
  add_note(fmt::format(
      "the network is not a tree: what is below {} is also below other switches, and counts only "
      "under the first that lists it",
      some_names(overlapping)));
}

}  // namespace rankfit::order
