#pragma once

#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <functional>
#include <rankfit/error.hpp>
#include <string>
#include <string_view>

namespace rankfit::tests {

/// A file under the corpus's machines/ folder. Without a corpus the program exits as skipped, so
/// cases that call this have a suite of their own.
std::filesystem::path corpus_file(std::string_view relative);

/// For BOOST_TEST: `work` throws an Error of this kind whose message holds `words`.
boost::test_tools::assertion_result fails_with(ErrorKind kind, std::string_view words,
                                               const std::function<void()>& work);

/// For BOOST_TEST: `text` holds `words`.
boost::test_tools::assertion_result mentions(std::string_view text, std::string_view words);

/// A new folder that is removed with all that it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Writes a file and the folders above it, and returns its path.
  std::string write(std::string_view relative, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace rankfit::tests
