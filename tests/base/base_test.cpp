#include <array>

#include "base/limits.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "tests/support/support.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(text)

BOOST_AUTO_TEST_CASE(printable_keeps_letters_and_escapes_what_a_terminal_would_obey) {
  BOOST_TEST(printable("Jülich <1>") == "Jülich <1>");
  BOOST_TEST(printable("a\x1b[2J\n") == "a\\x1b[2J\\x0a");
  BOOST_TEST(printable("\xff\xc3") == "\\xff\\xc3");
  BOOST_TEST(printable("\xc2\x9b") == "\\xc2\\x9b");
  BOOST_TEST(printable(printable("\x01")) == printable("\x01"));
}

BOOST_AUTO_TEST_CASE(shell_words_are_quoted_only_where_needed) {
  BOOST_TEST(shell_word("--cpus=0-3,8") == "--cpus=0-3,8");
  BOOST_TEST(shell_word("") == "''");
  BOOST_TEST(shell_word("it's $(x)") == "'it'\\''s $(x)'");
}

BOOST_AUTO_TEST_CASE(only_a_near_miss_gets_a_suggestion) {
  constexpr std::array<std::string_view, 2> known{"topology", "ranks"};
  BOOST_TEST(suggestion("Topolgy", known) == "; did you mean 'topology'?");
  BOOST_TEST(suggestion("banana", known).empty());
}

BOOST_AUTO_TEST_CASE(an_integer_is_the_whole_text) {
  BOOST_TEST(*parse_integer("12") == 12);
  for (const char* bad : {"", "12x", " 12", "1.5", "99999999999"}) BOOST_TEST(!parse_integer(bad));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(files)

BOOST_AUTO_TEST_CASE(input_loses_its_byte_order_mark_or_is_refused_with_the_cause) {
  const TempDir folder;
  BOOST_TEST(read_input_file(folder.write("marked",
                                          "\xef\xbb\xbf"
                                          "node")) == "node");
  const auto refused = [&](const std::string& path, std::string_view cause) {
    return fails_with(ErrorKind::input, cause, [&] { read_input_file(path); });
  };
  BOOST_TEST(refused(folder.path() / "missing", "No such file"));
  BOOST_TEST(refused(folder.path(), "Is a directory"));
  BOOST_TEST(refused(folder.write("blank", " \r\n"), "empty"));
  BOOST_TEST(refused(folder.write("wide",
                                  "\xff\xfe"
                                  "n"),
                     "UTF-16"));
  BOOST_TEST(refused(folder.write("binary", std::string_view("a\0b", 3)), "NUL"));
  const std::string large = folder.write("large", "x");
  std::filesystem::resize_file(large, limits::input_bytes + 1);
  BOOST_TEST(refused(large, "limit of 64 MiB"));
}

BOOST_AUTO_TEST_CASE(output_replaces_the_file_behind_a_link_and_leaves_no_draft) {
  const TempDir folder;
  const std::string file = folder.write("plan", "old");
  std::filesystem::create_symlink(file, folder.path() / "link");
  write_file(folder.path() / "link", "new");
  BOOST_TEST(read_input_file(file) == "new");
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 2);
  BOOST_TEST(fails_with(ErrorKind::system, "No such file",
                        [&] { write_file(folder.path() / "no/plan", "x"); }));
  BOOST_TEST(fails_with(ErrorKind::system, "No space left", [] { write_file("/dev/full", "x"); }));
}

BOOST_AUTO_TEST_SUITE_END()
