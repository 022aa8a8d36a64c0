#include "formats/traffic/monitoring.hpp"

#include "base/lines.hpp"

namespace rankfit::order {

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

}  // namespace rankfit::order
