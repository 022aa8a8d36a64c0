#include "base/lines.hpp"
#include "formats/traffic/traffic_file.hpp"

namespace rankfit::order {

void parse_monitoring(std::string_view text, FlowList& flows) {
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
    flows.add(from, flows.rank(words[2]), words[3]);
  });
}

}  // namespace rankfit::order
