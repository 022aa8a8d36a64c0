#pragma once

#include <cstdint>
#include <vector>

namespace rankfit::order {

/// Vertices by gain, whose gains can change. Of equal gains the latest set comes first, which keeps
/// a run of moves together.
class GainHeap {
 public:
  void reset(int vertices) {
    clear();
    if (std::ssize(index_of_) < vertices) index_of_.resize(vertices, -1);
  }

  void clear() {
    for (const Entry& entry : entries_) index_of_[entry.vertex] = -1;
    entries_.clear();
    clock_ = 0;
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::int64_t top_gain() const { return entries_.front().gain; }

  void set(int vertex, std::int64_t gain) {
    int at = index_of_[vertex];
    const Entry entry{gain, ++clock_, vertex};
    if (at < 0) {
      at = static_cast<int>(entries_.size());
      entries_.push_back(entry);
    } else if (gain < entries_[at].gain) {
      return sink(at, entry);
    }
    for (; at > 0 && entry.beats(entries_[(at - 1) / 2]); at = (at - 1) / 2)
      put(at, entries_[(at - 1) / 2]);
    put(at, entry);
  }

  int pop() {
    const int vertex = entries_.front().vertex;
    const Entry last = entries_.back();
    entries_.pop_back();
    if (!entries_.empty()) sink(0, last);
    index_of_[vertex] = -1;
    return vertex;
  }

 private:
  struct Entry {
    std::int64_t gain;
    int time;
    int vertex;

    [[nodiscard]] bool beats(const Entry& other) const {
      return gain > other.gain || (gain == other.gain && time > other.time);
    }
  };

  void put(int at, Entry entry) {
    entries_[at] = entry;
    index_of_[entry.vertex] = at;
  }

  void sink(int at, Entry entry) {
    const int size = static_cast<int>(entries_.size());
    for (int child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && entries_[child + 1].beats(entries_[child])) ++child;
      if (!entries_[child].beats(entry)) break;
      put(at, entries_[child]);
    }
    put(at, entry);
  }

  std::vector<Entry> entries_;
  std::vector<int> index_of_;
  int clock_ = 0;
};

}  // namespace rankfit::order
