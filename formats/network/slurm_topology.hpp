#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/limits.hpp"
#include "core/order/network.hpp"

namespace rankfit::order {

/// Collects the switches or blocks that topology.conf and topology.yaml both describe. Lists of
/// names are Slurm's host lists, and may be empty.
class SlurmTopology {
 public:
  void add_switch(std::string_view name, std::string_view children, std::string_view nodes);
  void add_block(std::string_view name, std::string_view nodes);
  /// Joins these blocks, and the larger ones that hold them already, into one more.
  void add_larger_block(std::string_view blocks);
  /// The size of a block, and then those of the larger ones that consecutive blocks make up.
  void set_block_sizes(std::string_view list);
  void add_note(std::string note) { facts_.notes.push_back(std::move(note)); }

  [[nodiscard]] Network network() &&;

 private:
  /// What a switch lists below itself.
  struct Listing {
    bool is_defined = false;
    std::vector<int> switches;
    std::vector<int> leaves_of_nodes;  ///< the first switch that listed each
  };

  int switch_named(std::string_view name);
  int define(std::string_view name, DomainKind kind);
  std::vector<std::string> names_in(std::string_view list);
  void attach(int leaf, std::string_view nodes);
  void join_blocks(std::span<const int> blocks, std::string name);
  void join_blocks_by_size();
  void note_overlaps();

  NetworkFacts facts_;
  std::vector<Listing> listings_;  // by switch
  std::unordered_map<std::string, int> switch_index_;
  std::unordered_map<std::string, int> leaf_of_node_;
  std::vector<NetworkFacts::Attachment> below_upper_switches_;
  std::vector<int> block_sizes_;
  bool has_larger_blocks_ = false;
  std::size_t names_read_ = 0;
  std::size_t name_bytes_left_ = limits::input_bytes;
};

}  // namespace rankfit::order
