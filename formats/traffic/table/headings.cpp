#include "formats/traffic/table/headings.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::order {
namespace {

// Each vocabulary has a space before and after every word.
constexpr std::string_view byte_words = " bytes byte nbytes octets ";
constexpr std::string_view amount_words = " volume size weight traffic length len ";
/// These name the bytes only as a whole heading, and not in total_time.
constexpr std::string_view vague_words = " total sum value amount data ";
constexpr std::string_view unit_words =
    " kb mb gb tb kib mib gib tib kbytes mbytes gbytes kbyte mbyte gbyte kilobytes megabytes "
    "gigabytes terabytes kibibytes mebibytes gibibytes bits thousands millions unit units ";
constexpr std::string_view statistic_words =
    " avg average mean median min max std per each rate percent share cum cumulative running ";
constexpr std::string_view count_words = " count counts messages msgs calls sends n num ";
constexpr std::string_view sender_words = " from src source sender origin ";
constexpr std::string_view receiver_words = " to dst dest destination target receiver peer ";
constexpr std::string_view rank_words = " rank row col i j ";
constexpr std::string_view place_words =
    " node host hostname gpu core cpu socket numa local port name ip time latency ";
constexpr std::string_view summary_words =
    " all total totals sum summe gesamt gesamtergebnis mean average max ";

bool is_word_of(std::string_view vocabulary, std::string_view word) {
  return !word.empty() && vocabulary.find(fmt::format(" {} ", word)) != vocabulary.npos;
}

/// The words are tried both whole and split at capitals, for MiB and for totalBytes.
bool has_word(std::string_view heading, std::string_view vocabulary) {
  std::string whole;
  std::string parts;
  for (unsigned char last = 0; const unsigned char letter : heading) {
    if (std::isupper(letter) != 0 && std::islower(last) != 0) parts += ' ';
    whole += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    parts += whole.back();
    last = letter;
  }
  const std::string both = whole + ' ' + parts;
  return std::ranges::any_of(split(both, ' '),
                             [&](std::string_view word) { return is_word_of(vocabulary, word); });
}

bool has_direction(std::string_view heading) {
  return has_word(heading, sender_words) || has_word(heading, receiver_words);
}

using Indexes = std::vector<std::size_t>;

template <class Test>
Indexes columns_where(CellSpan headings, Test test) {
  Indexes found;
  for (std::size_t at = 0; at < headings.size(); ++at) {
    if (test(headings[at])) found.push_back(at);
  }
  return found;
}

Indexes columns_of_bytes(CellSpan headings) {
  const Indexes plain = columns_where(headings, [](std::string_view heading) {
    return has_word(heading, byte_words) && !has_word(heading, statistic_words) &&
           heading.find('%') == heading.npos;
  });
  return plain.empty() ? columns_where(headings, names_bytes) : plain;
}

/// Traffic has no direction, so it does not matter which of the two is the sender.
Indexes columns_of_ranks(CellSpan headings) {
  Indexes found = columns_where(headings, [](std::string_view heading) {
    return (has_direction(heading) || has_word(heading, rank_words)) && !names_bytes(heading);
  });
  const auto prefer = [&](auto test) {
    Indexes better = found;
    std::erase_if(better, [&](std::size_t at) { return !test(headings[at]); });
    if (better.size() >= 2) found = better;
  };
  prefer([](auto heading) { return !has_word(heading, place_words); });
  prefer([](auto heading) { return !has_word(heading, count_words); });
  prefer(has_direction);
  prefer([](auto heading) { return has_word(heading, " rank "); });
  return found;
}

constexpr std::string_view remedy = "choose the columns with --traffic-columns FROM,TO,BYTES";

[[noreturn]] void refuse_choice(CellSpan headings, const Indexes& columns, std::string_view role) {
  if (columns.empty()) refuse("no heading names {}; {}", role, remedy);
  constexpr std::size_t most_shown = 6;
  std::string names;
  for (const std::size_t at : std::span(columns).first(std::min(columns.size(), most_shown)))
    add_item(names, " or ", in_quotes(headings[at]));
  refuse("{} could be in the column {}; {}", role, names, remedy);
}

void check_amounts_are_bytes(CellSpan headings, std::size_t bytes) {
  const bool may_be_of_one_message = (has_word(headings[bytes], statistic_words) ||
                                      has_word(headings[bytes], " size length len msg message ")) &&
                                     !has_word(headings[bytes], " total sum ");
  for (std::size_t at = 0; at < headings.size(); ++at) {
    const std::string_view heading = headings[at];
    if (has_word(heading, at == bytes ? unit_words : " unit units ")) {
      refuse(
          "the heading {} gives the amounts a unit; convert them to bytes or, to take them as they "
          "are, {}",
          in_quotes(heading), remedy);
    }
    if (at != bytes && may_be_of_one_message && has_word(heading, count_words) &&
        !has_direction(heading)) {
      refuse(
          "beside {}, {} could be the bytes of one message or of all; for the first, add a column "
          "of their product, and for the second {}",
          in_quotes(heading), in_quotes(headings[bytes]), remedy);
    }
  }
}

}  // namespace

bool names_bytes(std::string_view heading) {
  return has_word(heading, byte_words) || has_word(heading, amount_words) ||
         is_word_of(vague_words, to_lower(heading)) ||
         (has_word(heading, unit_words) && !has_word(heading, " unit units "));
}

bool names_index(std::string_view heading) {
  return heading.empty() || has_word(heading, " unnamed index ");
}

bool names_sender(std::string_view heading) { return has_word(heading, sender_words); }

bool names_summary(std::string_view label) {
  return is_text(label) && has_word(label, summary_words);
}

bool names_both_ranks(CellSpan headings) { return columns_of_ranks(headings).size() == 2; }

std::optional<ListColumns> named_columns(CellSpan headings) {
  Indexes bytes = columns_of_bytes(headings);
  Indexes ranks = columns_of_ranks(headings);
  if (bytes.size() > 1) refuse_choice(headings, bytes, "the bytes");
  if (headings.size() == 3) {
    // Of three columns, one role tells the other.
    if (bytes.empty() && ranks.size() == 2) bytes = {3 - ranks[0] - ranks[1]};
    if (bytes.empty() && std::ranges::count(ranks, 2) == 0) return std::nullopt;
    if (!bytes.empty()) ranks = {bytes[0] == 0 ? 1U : 0U, bytes[0] == 2 ? 1U : 2U};
  }
  if (bytes.empty() && ranks.empty()) return std::nullopt;
  if (bytes.empty()) refuse_choice(headings, bytes, "the bytes");
  if (ranks.size() < 2)
    refuse_choice(headings, {}, ranks.empty() ? "the ranks" : "the second rank");
  if (ranks.size() > 2) refuse_choice(headings, ranks, "a rank");
  for (const std::string_view side : {sender_words, receiver_words}) {
    if (headings.size() > 3 && has_word(headings[ranks[0]], side) &&
        has_word(headings[ranks[1]], side))
      refuse_choice(headings, ranks, "the same rank");
  }
  check_amounts_are_bytes(headings, bytes[0]);
  return ListColumns{ranks[0], ranks[1], bytes[0]};
}

ListColumns chosen_columns(std::span<const std::string> choice, CellSpan headings,
                           std::size_t width) {
  if (choice.size() != 3) refuse("--traffic-columns needs three columns: FROM,TO,BYTES");
  const auto column = [&](const std::string& name) -> std::size_t {
    if (const auto number = parse_integer<std::size_t>(name)) {
      if (*number >= 1 && *number <= width) return *number - 1;
      refuse("--traffic-columns: there is no column {}: the table has {}, counted from 1", *number,
             width);
    }
    const Indexes found = columns_where(
        headings, [&](std::string_view heading) { return to_lower(heading) == to_lower(name); });
    if (found.size() > 1)
      refuse("--traffic-columns: several columns are called {}; give its number", in_quotes(name));
    if (found.empty())
      refuse("--traffic-columns: no column is called {}{}", in_quotes(name),
             suggestion(name, headings));
    return found[0];
  };
  const ListColumns columns{column(choice[0]), column(choice[1]), column(choice[2])};
  if (columns[0] == columns[1] || columns[0] == columns[2] || columns[1] == columns[2])
    refuse("--traffic-columns names one column twice");
  return columns;
}

}  // namespace rankfit::order
