#include "base/limits.hpp"
#include "base/lines.hpp"
#include "formats/traffic/recording.hpp"
#include "formats/traffic/traffic_file.hpp"

namespace rankfit::order {
namespace {

class MatrixMarketReader {
 public:
  void read(std::string_view line) {
    split_words(line, words_);
    if (!has_banner_) return read_banner(line);
    if (words_.front().starts_with('%')) return read_comment(trim(line));
    if (size_ == 0) return read_size(line);
    if (entries_read_++ == entries_) refuse("the size line announced only {} entries", entries_);
    is_array_ ? read_cell(line) : read_entry(line);
  }

  [[nodiscard]] TrafficFile file() const {
    if (size_ == 0) refuse("the line with the matrix's size is missing");
    if (entries_read_ < entries_)
      refuse("the file ends after {} of its {} entries", entries_read_, entries_);
    Traffic traffic = flows_.traffic();
    if (is_symmetric_ && has_upper_ && has_lower_ && traffic.pairs() < flows_.size()) {
      refuse(
          "a symmetric matrix gives each pair once, but this has some on both sides of the "
          "diagonal; remove one side, or write general to add the two");
    }
    return {std::move(traffic),
            fmt::format("a {}Matrix Market {}", is_symmetric_ ? "symmetric " : "",
                        is_pattern_ ? "pattern, with one byte for each entry" : "file"),
            collective_bytes_};
  }

 private:
  void read_banner(std::string_view line) {
    const std::string banner = to_lower(line);
    split_words(banner, words_);
    if (words_.size() != 5 || !words_[0].ends_with("%matrixmarket") || words_[1] != "matrix") {
      refuse("{} is not like '%%MatrixMarket matrix coordinate integer general'", in_quotes(line));
    }
    is_array_ = words_[2] == "array";
    is_pattern_ = words_[3] == "pattern" && !is_array_;
    is_symmetric_ = words_[4] == "symmetric";
    if (!is_array_ && words_[2] != "coordinate")
      refuse("the layout {} is not coordinate or array", in_quotes(words_[2]));
    if (!is_pattern_ && words_[3] != "integer" && words_[3] != "unsigned-integer" &&
        words_[3] != "real" && words_[3] != "double") {
      refuse("bytes cannot be {}; use integer or real", in_quotes(words_[3]));
    }
    if (!is_symmetric_ && words_[4] != "general")
      refuse("traffic cannot be {}; use general or symmetric", in_quotes(words_[4]));
    has_banner_ = true;
  }

  void read_comment(std::string_view line) {
    if (!line.starts_with(collective_bytes_comment)) return;
    const std::string_view number = trim(line.substr(collective_bytes_comment.size()));
    collective_bytes_ = parse_integer<std::int64_t>(number).value_or(-1);
    if (collective_bytes_ < 0) refuse("{} is not a number of bytes", in_quotes(number));
  }

  void read_size(std::string_view line) {
    std::vector<std::int64_t> numbers;
    numbers.reserve(words_.size());
    for (const std::string_view word : words_)
      numbers.push_back(parse_integer<std::int64_t>(word).value_or(-1));
    if (numbers.size() != (is_array_ ? 2 : 3) || std::ranges::min(numbers) < 0) {
      refuse("{} is not the matrix's size: ROWS COLUMNS{}", in_quotes(line),
             is_array_ ? "" : " ENTRIES");
    }
    const std::int64_t size = numbers[0];
    if (size != numbers[1]) refuse("a matrix of {} by {} is not square", size, numbers[1]);
    if (size == 0) refuse("the matrix has no ranks");
    if (size > limits::ranks) refuse("{} ranks are past the limit of {}", size, limits::ranks);
    size_ = static_cast<int>(size);
    flows_ = FlowList(size_);
    entries_ = is_symmetric_ ? size * (size + 1) / 2 : size * size;
    if (!is_array_) entries_ = numbers[2];
  }

  void read_entry(std::string_view line) {
    if (words_.size() != (is_pattern_ ? 2 : 3))
      refuse("{} is not ROW COLUMN{}", in_quotes(line), is_pattern_ ? "" : " BYTES");
    const int from = flows_.rank(words_[0], 1);
    const int to = flows_.rank(words_[1], 1);
    has_upper_ = has_upper_ || from < to;
    has_lower_ = has_lower_ || from > to;
    flows_.add(from, to, is_pattern_ ? "1" : words_[2]);
  }

  /// An array goes column by column, and a symmetric one starts each at the diagonal.
  void read_cell(std::string_view line) {
    if (words_.size() != 1) refuse("{} is not one number", in_quotes(line));
    flows_.add(row_, column_, words_[0]);
    if (++row_ < size_) return;
    ++column_;
    row_ = is_symmetric_ ? column_ : 0;
  }

  std::vector<std::string_view> words_;
  FlowList flows_;
  bool has_banner_ = false;
  bool is_array_ = false;
  bool is_pattern_ = false;
  bool is_symmetric_ = false;
  bool has_upper_ = false;
  bool has_lower_ = false;
  std::int64_t collective_bytes_ = 0;
  int size_ = 0;
  int row_ = 0;
  int column_ = 0;
  std::int64_t entries_ = 0;
  std::int64_t entries_read_ = 0;
};

}  // namespace

TrafficFile parse_matrix_market(std::string_view text) {
  MatrixMarketReader reader;
  for_each_line(text, [&](std::string_view line) { reader.read(line); });
  return reader.file();
}

}  // namespace rankfit::order
