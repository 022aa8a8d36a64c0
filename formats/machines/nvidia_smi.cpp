#include "formats/machines/nvidia_smi.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "base/lines.hpp"
#include "formats/machines/pasted_text.hpp"

namespace rankfit {
namespace {

using Words = std::span<const std::string>;
using SmiRoute = SmiTable::Route;

constexpr std::array<std::string_view, 6> route_words{"X", "PIX", "PXB", "PHB", "NODE", "SYS"};

/// The N of a word such as "GPU3", in either letter case.
std::optional<int> number_after(std::string_view prefix, std::string_view word) {
  if (to_lower(word.substr(0, prefix.size())) != prefix) return std::nullopt;
  const auto number = parse_integer(word.substr(prefix.size()));
  return number >= 0 ? number : std::nullopt;
}

bool is_gpu_label(std::string_view word) { return number_after("gpu", word).has_value(); }

std::optional<SmiTable::Cell> as_cell(std::string_view word) {
  constexpr int most_links = 1024;
  if (const auto links = number_after("nv", word); links > 0 && links <= most_links)
    return SmiTable::Cell{SmiRoute::nvlink, *links};
  const std::string lower = to_lower(word);
  if (lower == "soc") return SmiTable::Cell{SmiRoute::sys};  // its name in old drivers
  for (std::size_t route = 0; route < route_words.size(); ++route) {
    if (lower == to_lower(route_words[route])) return SmiTable::Cell{static_cast<SmiRoute>(route)};
  }
  return std::nullopt;
}

bool is_cell(std::string_view word) { return as_cell(word).has_value(); }

std::string spelt(const SmiTable::Cell& cell) {
  if (cell.route == SmiRoute::nvlink) return fmt::format("NV{}", cell.nvlinks);
  return std::string(route_words[static_cast<std::size_t>(cell.route)]);
}

bool is_not_available(std::string_view word) { return to_lower(word) == "n/a"; }

bool is_affinity(std::string_view word) {
  return is_not_available(word) || (word.find_first_not_of("0123456789,-") == word.npos &&
                                    word.find_first_not_of(",-") != word.npos);
}

/// A cell of `nvidia-smi topo -p2p`, whose matrix has the same headings.
bool is_peer_status(std::string_view word) {
  constexpr std::array<std::string_view, 6> words{"OK", "CNS", "GNS", "TNS", "NS", "U"};
  return std::ranges::count(words, word) > 0;
}

enum class SmiField { cpus, numa_nodes, memory_node };

/// The field whose heading starts `words`, and the number of its words.
std::optional<std::pair<SmiField, std::size_t>> field_at(Words words) {
  const auto is = [&](std::size_t at, std::string_view word) {
    return at < words.size() && to_lower(words[at]) == word;
  };
  if (is(0, "cpu") && is(1, "affinity")) return {{SmiField::cpus, 2}};
  if (is(0, "numa") && is(1, "affinity")) return {{SmiField::numa_nodes, 2}};
  if (is(0, "gpu") && is(1, "numa") && is(2, "id")) return {{SmiField::memory_node, 3}};
  return std::nullopt;
}

/// The words of one table, with the lines that were wrapped joined again.
struct SmiWords {
  std::vector<std::string> heading;
  std::vector<std::vector<std::string>> rows;
};

class SmiFinder {
 public:
  void read(std::string_view line) {
    std::vector<std::string> words = pasted_words(line, commas_ && is_open_);
    if (const auto with_commas = pasted_words(line, true); is_heading(with_commas)) {
      commas_ = !is_heading(words);
      tables.push_back({with_commas, {}});
      is_open_ = true;
    } else if (is_open_ && is_row(words, tables.back().heading)) {
      tables.back().rows.push_back(std::move(words));
    } else if (is_row(words, {}) && std::ranges::any_of(words, is_gpu_label) &&
               std::ranges::count(words, "X") == 1) {
      if (stray_row.empty()) stray_row = *std::ranges::find_if(words, is_gpu_label);
    } else if (is_open_ && !is_decoration(words)) {
      continue_table(words);
    }
    read_legend(pasted_words(line, true));
  }

  std::vector<SmiWords> tables;
  std::string stray_row;  ///< the label of a row that is under no heading
  std::map<int, std::string> legend;

 private:
  static bool is_heading(Words words) {
    const auto first = std::ranges::find_if(words, is_gpu_label);
    if (first == words.end() || first + 1 == words.end() || std::ranges::any_of(words, is_cell))
      return false;
    if (is_gpu_label(first[1]) || number_after("nic", first[1])) return true;
    for (auto word = first; word != words.end(); ++word) {
      if (field_at({word, words.end()})) return true;
    }
    return false;
  }

  /// A label of the heading and a cell, or any label and two cells. Prose has single ones.
  static bool is_row(Words words, Words heading) {
    const auto cell = std::ranges::find_if(words, is_cell);
    if (cell == words.end() || cell == words.begin()) return false;
    return std::ranges::count(heading, cell[-1]) > 0 ||
           (cell + 1 != words.end() && is_cell(cell[1]));
  }

  static bool is_decoration(Words words) {
    return std::ranges::all_of(
        words, [](const std::string& word) { return word.find_first_not_of("-:=+") == word.npos; });
  }

  void continue_table(Words words) {
    SmiWords& table = tables.back();
    const auto is_value = [](std::string_view word) { return is_cell(word) || is_affinity(word); };
    const auto is_of_heading = [](const std::string& word) {
      constexpr std::array<std::string_view, 5> field_words{"cpu", "numa", "gpu", "affinity", "id"};
      return std::ranges::count(field_words, to_lower(word)) > 0 ||
             (word.front() > '9' && word.find_first_of("0123456789") != word.npos);
    };
    is_open_ = table.rows.empty() ? std::ranges::all_of(words, is_of_heading)
                                  : std::ranges::all_of(words, is_value);
    if (!is_open_) return;
    std::vector<std::string>& wrapped = table.rows.empty() ? table.heading : table.rows.back();
    wrapped.insert(wrapped.end(), words.begin(), words.end());
  }

  void read_legend(Words words) {
    if (words.size() < 2 || !words[words.size() - 2].ends_with(':')) return;
    const std::string_view key = words[words.size() - 2];
    const auto number = number_after("nic", key.substr(0, key.size() - 1));
    if (!number) return;
    const std::string& name = legend.try_emplace(*number, words.back()).first->second;
    if (name != words.back()) {
      refuse("NIC{} is both {} and {}; put each machine in a file of its own", *number,
             in_quotes(name), in_quotes(words.back()));
    }
  }

  bool is_open_ = false;
  bool commas_ = false;
};

class SmiReader {
 public:
  explicit SmiReader(Words heading) {
    while (!heading.empty()) {
      const auto field = field_at(heading);
      if (field) {
        (table_.rows.empty() ? before_ : after_).push_back(field->first);
      } else if (after_.empty() && (!table_.rows.empty() || is_gpu_label(heading.front()))) {
        add_column(heading.front());
      }
      heading = heading.subspan(field ? field->second : 1);
    }
  }

  SmiTable read(std::span<const std::vector<std::string>> rows) && {
    for (const Words words : rows) {
      const auto first_cell = std::ranges::find_if(words, is_cell);
      const auto label = std::find_if(words.begin(), first_cell, [&](const std::string& word) {
        return index_.contains(to_lower(word));
      });
      if (label == first_cell)
        refuse("the row {} has no column in the heading", in_quotes(first_cell[-1]));
      SmiTable::Row& row = table_.rows[index_.at(to_lower(*label))];
      in_context(fmt::format("the row {}", printable(row.label)),
                 [&] { read_row(row, {words.begin(), label}, {label + 1, words.end()}); });
    }
    for (const SmiTable::Row& row : table_.rows) {
      if (row.cells.empty()) refuse("the table is cut off: it has no row {}", printable(row.label));
    }
    require_symmetry();
    return std::move(table_);
  }

 private:
  void add_column(const std::string& label) {
    constexpr int most_gpus = 256;
    constexpr int most_columns = 1024;
    if (!index_.emplace(to_lower(label), table_.rows.size()).second)
      refuse("the heading has {} twice", in_quotes(label));
    if (is_gpu_label(label) && table_.gpus++ < std::ssize(table_.rows))
      refuse("the heading has {} after a NIC", label);
    table_.rows.push_back({label, label});
    if (table_.gpus > most_gpus || table_.rows.size() > most_columns)
      refuse("the table is past the limit of {} GPUs or {} columns", most_gpus, most_columns);
  }

  void read_row(SmiTable::Row& row, Words before, Words after) const {
    if (!row.cells.empty()) refuse("it comes twice");
    const std::size_t columns = table_.rows.size();
    for (; !after.empty() && !is_affinity(after.front()); after = after.subspan(1)) {
      const auto cell = as_cell(after.front());
      if (!cell) {
        refuse("{} is none of X, NV#, PIX, PXB, PHB, NODE and SYS; is the row cut off?",
               in_quotes(after.front()));
      }
      row.cells.push_back(*cell);
    }
    if (row.cells.size() != columns) {
      refuse("it has {} for the heading's {}{}", counted(row.cells.size(), "cell"),
             counted(columns, "device"), row.cells.size() < columns ? "; is it cut off?" : "");
    }
    if (!is_gpu_label(row.label)) return;
    read_fields(row, before_, before.last(std::min(before.size(), before_.size())));
    read_fields(row, after_, after);
  }

  /// Inside a container nvidia-smi may leave values blank, but never the last one.
  static void read_fields(SmiTable::Row& row, std::span<const SmiField> fields, Words values) {
    if (values.size() > fields.size())
      refuse("{} is under no heading", in_quotes(values[fields.size()]));
    if (values.size() < fields.size() && !values.empty() && is_not_available(values.back())) {
      values = values.first(values.size() - 1);
      // A lone number is a NUMA node, as no GPU is near just one CPU.
      if (!values.empty() && parse_integer(values.front())) fields = fields.subspan(1);
    } else if (values.size() < fields.size()) {
      refuse("it has {} of the {} after the matrix; is it cut off?", values.size(),
             counted(fields.size(), "value"));
    }
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (is_not_available(values[at])) continue;
      std::string_view text = values[at];
      // nvidia-smi itself cuts a list of single CPUs after twelve characters.
      if (text.ends_with(',') && text.find('-') == text.npos) text.remove_suffix(1);
      if (text.ends_with(',') || text.ends_with('-'))
        refuse("the list {} is cut off", in_quotes(text));
      const CpuSet list = CpuSet::parse(text);
      if (fields[at] == SmiField::cpus) row.cpus = list;
      if (fields[at] == SmiField::numa_nodes) row.numa_nodes = list.to_vector();
      if (fields[at] == SmiField::memory_node && list.size() == 1) row.memory_node = list.first();
    }
  }

  void require_symmetry() const {
    const std::vector<SmiTable::Row>& rows = table_.rows;
    for (int one = 0; one < std::ssize(rows); ++one) {
      for (int other = 0; other <= one; ++other) {
        const SmiTable::Cell& cell = rows[one].cells[other];
        const auto refuse_cell = [&](std::string_view why) {
          refuse("the row {} has {} under {}, {}", printable(rows[one].label), spelt(cell),
                 printable(rows[other].label), why);
        };
        if (const SmiTable::Cell& mirrored = rows[other].cells[one]; cell != mirrored) {
          refuse_cell(fmt::format("but the row {} has {} under {}", printable(rows[other].label),
                                  spelt(mirrored), printable(rows[one].label)));
        }
        if ((cell.route == SmiRoute::self) != (one == other))
          refuse_cell("but X stands just where a device meets itself");
        if (cell.route == SmiRoute::nvlink && one >= table_.gpus)
          refuse_cell("but only GPUs have NVLinks");
      }
    }
  }

  SmiTable table_;
  std::map<std::string, std::size_t> index_;  // by the label in lower case
  std::vector<SmiField> before_;              // the columns before the labels
  std::vector<SmiField> after_;
};

void name_nics(const std::map<int, std::string>& legend, SmiTable& table) {
  for (SmiTable::Row& row : table.rows) {
    const auto number = number_after("nic", row.label);
    if (!number || legend.empty()) continue;
    if (!legend.contains(*number)) refuse("the legend of NICs is cut off: it has no {}", row.label);
    row.name = legend.at(*number);
    if (std::ranges::count(table.rows, row.name, &SmiTable::Row::name) > 1)
      refuse("the legend calls {} {}, like another NIC", row.label, in_quotes(row.name));
  }
}

}  // namespace

std::optional<SmiTable> find_smi_table(std::string_view text) {
  SmiFinder found;
  for_each_line(text, [&](std::string_view line) { found.read(line); });
  std::erase_if(found.tables, [](const SmiWords& table) {
    return !table.rows.empty() && std::ranges::any_of(table.rows.front(), is_peer_status);
  });
  // Prose may look like a heading, so one without rows counts only if it is all there is.
  const auto has_no_rows = [](const SmiWords& table) { return table.rows.empty(); };
  if (!std::ranges::all_of(found.tables, has_no_rows)) std::erase_if(found.tables, has_no_rows);
  if (found.tables.empty() && !found.stray_row.empty())
    refuse("the table is cut off: no heading is above the row {}", found.stray_row);

  std::optional<SmiTable> table;
  for (const SmiWords& words : found.tables) {
    SmiTable next = SmiReader(words.heading).read(words.rows);
    if (table && next != *table)
      refuse("the text has two different tables; put each machine in a file of its own");
    table = std::move(next);
  }
  if (table) name_nics(found.legend, *table);
  return table;
}

}  // namespace rankfit
