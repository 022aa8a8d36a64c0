#include "tests/support/support.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace rankfit::tests {

using boost::test_tools::assertion_result;

std::filesystem::path corpus_file(std::string_view relative) {
  const char* corpus = std::getenv("RANKFIT_CORPUS");
  if (corpus == nullptr || *corpus == '\0') {
    std::fputs("skipped: RANKFIT_CORPUS is not set\n", stderr);
    std::_Exit(77);
  }
  return std::filesystem::path(corpus) / "machines" / relative;
}

assertion_result mentions(std::string_view text, std::string_view words) {
  assertion_result result(text.find(words) != std::string_view::npos);
  result.message() << "'" << words << "' is not in: " << text;
  return result;
}

assertion_result fails_with(ErrorKind kind, std::string_view words,
                            const std::function<void()>& work) {
  assertion_result result(false);
  try {
    work();
    result.message() << "nothing was thrown";
  } catch (const Error& error) {
    if (error.kind() == kind) return mentions(error.what(), words);
    result.message() << "the kind is " << to_string(error.kind()) << ": " << error.what();
  }
  return result;
}

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "rankfit-test-XXXXXX";
  BOOST_REQUIRE(::mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(std::string_view relative, std::string_view text) const {
  const std::filesystem::path file = path_ / relative;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

}  // namespace rankfit::tests
