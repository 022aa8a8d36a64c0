#include <algorithm>
#include <cstdint>
#include <ostream>
#include <rankfit/cpu_set.hpp>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

using CpuRange = CpuSet::Range;

void check_range(CpuRange range) {
  if (range.first < 0) refuse("CPU {} is negative", range.first);
  if (range.first > range.last) refuse("the range {}-{} runs backwards", range.first, range.last);
  if (range.last >= limits::cpus) {
    refuse("CPU {} is past the limit of {} CPUs a node", range.last, limits::cpus);
  }
}

int parse_cpu(std::string_view number, std::string_view list) {
  if (number.empty() || number.find_first_not_of("0123456789") != std::string_view::npos) {
    refuse("{} is not a CPU list such as 0-7,64-71", in_quotes(list));
  }
  const auto cpu = parse_integer(number);
  if (!cpu) refuse("CPU {} is past the limit of {} CPUs a node", in_quotes(number), limits::cpus);
  return *cpu;
}

/// The first range that reaches `cpu` or lies beyond it.
auto first_reaching(std::span<const CpuRange> ranges, int cpu) {
  return std::ranges::lower_bound(ranges, cpu, {}, &CpuRange::last);
}

}  // namespace

CpuSet::CpuSet(std::initializer_list<int> cpus) {
  for (const int cpu : cpus) insert(cpu);
}

CpuSet CpuSet::from_ranges(std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  std::size_t kept = 0;
  for (const Range range : ranges) {
    check_range(range);
    if (kept > 0 && range.first <= ranges[kept - 1].last + 1) {
      ranges[kept - 1].last = std::max(ranges[kept - 1].last, range.last);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
  CpuSet set;
  set.ranges_ = std::move(ranges);
  return set;
}

CpuSet CpuSet::parse(std::string_view list) {
  CpuSet set;
  for (std::string_view rest = trim(list); !rest.empty();) {
    const std::string_view item = trim(rest.substr(0, rest.find(',')));
    rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1);
    const std::size_t dash = item.find('-');
    const int first = parse_cpu(trim(item.substr(0, dash)), list);
    set.insert(first, dash == item.npos ? first : parse_cpu(trim(item.substr(dash + 1)), list));
  }
  return set;
}

CpuSet CpuSet::parse_mask(std::string_view mask) {
  constexpr int word_bits = 32;
  if (std::ranges::count(mask, ',') >= limits::cpus / word_bits) {
    refuse("the mask {} is past the limit of {} CPUs a node", in_quotes(mask), limits::cpus);
  }
  const std::vector<std::string_view> words = split(mask, ',');
  CpuSet set;
  int base = 0;
  for (auto word = words.rbegin(); word != words.rend(); ++word, base += word_bits) {
    const auto bits = parse_integer<std::uint32_t>(*word, 16);
    if (!bits) refuse("{} is not a CPU mask such as 0000ffff,00000000", in_quotes(mask));
    for (int bit = 0; bit < word_bits && (*bits >> bit) != 0; ++bit) {
      if ((*bits >> bit & 1U) != 0) set.insert(base + bit);
    }
  }
  return set;
}

void CpuSet::insert(int first, int last) {
  check_range({first, last});
  const auto begin = std::ranges::lower_bound(ranges_, first - 1, {}, &Range::last);
  const auto end = std::ranges::upper_bound(ranges_, last + 1, {}, &Range::first);
  if (begin == end) {
    ranges_.insert(begin, {first, last});
    return;
  }
  *begin = {std::min(first, begin->first), std::max(last, std::prev(end)->last)};
  ranges_.erase(begin + 1, end);
}

int CpuSet::size() const {
  int count = 0;
  for (const Range range : ranges_) count += range.last - range.first + 1;
  return count;
}

bool CpuSet::contains(int cpu) const {
  const auto range = first_reaching(ranges(), cpu);
  return range != ranges().end() && range->first <= cpu;
}

bool CpuSet::includes(const CpuSet& other) const {
  return std::ranges::all_of(other.ranges_, [this](Range inner) {
    const auto outer = first_reaching(ranges(), inner.last);
    return outer != ranges().end() && outer->first <= inner.first;
  });
}

bool CpuSet::intersects(const CpuSet& other) const {
  if (other.ranges_.size() > ranges_.size()) return other.intersects(*this);
  return std::ranges::any_of(other.ranges_, [this](Range theirs) {
    const auto ours = first_reaching(ranges(), theirs.first);
    return ours != ranges().end() && ours->first <= theirs.last;
  });
}

std::vector<int> CpuSet::to_vector() const {
  std::vector<int> cpus;
  cpus.reserve(size());
  for (const Range range : ranges_) {
    for (int cpu = range.first; cpu <= range.last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

CpuSet& CpuSet::operator|=(const CpuSet& other) {
  if (empty()) return *this = other;
  if (this != &other) {
    for (const Range range : other.ranges_) insert(range.first, range.last);
  }
  return *this;
}

CpuSet CpuSet::operator&(const CpuSet& other) const {
  if (other.ranges_.size() > ranges_.size()) return other & *this;
  CpuSet both;
  for (const Range theirs : other.ranges_) {
    for (auto ours = first_reaching(ranges(), theirs.first);
         ours != ranges().end() && ours->first <= theirs.last; ++ours) {
      both.ranges_.push_back(
          {std::max(ours->first, theirs.first), std::min(ours->last, theirs.last)});
    }
  }
  return both;
}

CpuSet CpuSet::operator-(const CpuSet& other) const {
  CpuSet rest;
  for (Range ours : ranges_) {
    for (auto cut = first_reaching(other.ranges(), ours.first);
         cut != other.ranges().end() && cut->first <= ours.last; ++cut) {
      if (cut->first > ours.first) rest.ranges_.push_back({ours.first, cut->first - 1});
      ours.first = cut->last + 1;
    }
    if (ours.first <= ours.last) rest.ranges_.push_back(ours);
  }
  return rest;
}

std::string to_string(const CpuSet& cpus) { return number_ranges(cpus.to_vector()); }

std::ostream& operator<<(std::ostream& out, const CpuSet& cpus) { return out << to_string(cpus); }

}  // namespace rankfit
