#include "formats/traffic/monitoring.hpp"

#include "base/lines.hpp"

namespace rankfit::order {
namespace {

[[noreturn]] void refuse_leftovers(int ranks, int files) {
  refuse(
      "the run had {}, so the files from rank {} to {} are left over from a larger run; delete "
      "them",
      counted(ranks, "rank"), ranks, files - 1);
}

/// For files that do not list their job: the first ranks never name the others, whose files are
/// all older. `highest` has the highest rank that each file names.
void check_files_are_of_one_time(std::span<const MonitoringFile> files,
                                 const std::vector<int>& highest) {
  const int count = static_cast<int>(files.size());
  std::vector newest_from(count, files.back().written);
  for (int rank = count - 2; rank >= 0; --rank)
    newest_from[rank] = std::max(files[rank].written, newest_from[rank + 1]);
  int named = 0;
  std::chrono::nanoseconds oldest = files.front().written;
  for (int ranks = 1; ranks < count; ++ranks) {
    named = std::max(named, highest[ranks - 1]);
    oldest = std::min(oldest, files[ranks - 1].written);
    if (named < ranks && newest_from[ranks] + std::chrono::minutes(1) < oldest)
      refuse_leftovers(ranks, count);
  }
}

}  // namespace

bool is_monitoring(std::string_view text) {
  text = trim(text);
  if (text.starts_with("# POINT TO POINT")) return true;
  while (text.starts_with('#'))
    text = trim(text.substr(std::min(text.size(), text.find_first_of("\r\n"))));
  std::vector<std::string_view> words;
  split_words(text.substr(0, text.find_first_of("\r\n")), words);
  return words.size() > 4 && words[0].size() == 1 && words[4] == "bytes" &&
         parse_integer(words[1]) && !parse_integer(words[0]);
}

std::optional<int> monitored_ranks(std::string_view text) {
  std::optional<int> ranks;
  std::vector<std::string_view> words;
  for_each_line(text, [&](std::string_view line) {
    if (!trim(line).starts_with('D')) return;
    split_words(line, words);
    if (words.size() < 4 || words[1] != "MPI_COMM_WORLD" || words[2] != "procs:") return;
    const int size = static_cast<int>(std::ranges::count(line, ',')) + 1;
    if (ranks && size != *ranks)
      refuse("the output is from two runs, of {} and {} ranks", *ranks, size);
    ranks = size;
  });
  return ranks;
}

int parse_monitoring(std::string_view text, FlowList& flows) {
  int highest = -1;
  std::vector<std::string_view> words;
  for_each_line(text, [&](std::string_view line) {
    split_words(line, words);
    const std::string_view kind = words.front();
    // C repeats what I counts, and the others name no pair.
    if (kind.starts_with('#') || kind == "C" || kind == "D" || kind == "O2A" || kind == "A2O" ||
        kind == "A2A") {
      return;
    }
    if (kind != "E" && kind != "I" && kind != "S" && kind != "R")
      refuse("{} is not a known kind of line in Open MPI's monitoring files", in_quotes(kind));
    if (words.size() < 5 || words[4] != "bytes")
      refuse("{} is not of the form '{} FROM TO N bytes ...'", in_quotes(line), kind);
    const int from = flows.rank(words[1]);
    const int to = flows.rank(words[2]);
    flows.add(from, to, words[3]);
    highest = std::max({highest, from, to});
  });
  return highest;
}

TrafficFile parse_monitored_run(std::string_view name, std::span<const MonitoringFile> files,
                                const std::function<std::string(const std::string&)>& read) {
  const int count = static_cast<int>(files.size());
  FlowList flows(count);
  std::vector<int> highest;
  bool lists_job = false;
  for (const MonitoringFile& file : files) {
    in_context(printable(file.path), [&] {
      const std::string text = read(file.path);
      const std::optional<int> ranks = monitored_ranks(text);
      lists_job = lists_job || ranks;
      if (ranks && *ranks < count) refuse_leftovers(*ranks, count);
      if (ranks > count)
        refuse("the run had {} ranks, and the monitoring file of rank {} is missing", *ranks,
               count);
      highest.push_back(parse_monitoring(text, flows));
    });
  }
  return in_context(printable(name), [&] {
    if (!lists_job) check_files_are_of_one_time(files, highest);
    return TrafficFile{flows.traffic(), "Open MPI's monitoring files"};
  });
}

}  // namespace rankfit::order
