// What the tests of files share: a folder to write in, and ways to say what a read should give.
#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "pivotry/error.hpp"
#include "pivotry/io/matrix.hpp"

namespace pivotry::test {

/// A matrix of any type and layout, row by row.
using Rows = std::vector<std::vector<std::complex<double>>>;

Rows rows_of(const io::AnyMatrix& matrix);

std::string contents_of(const std::filesystem::path& path);

/// One gzip member, made by zlib alone.
std::string gzip(std::string_view bytes);

testing::AssertionResult contains(const std::string& message, std::string_view part);

/// Whether `action` throws an Expected whose message contains `part`.
template <class Expected, class Action>
testing::AssertionResult throws(const Action& action, std::string_view part) {
  try {
    action();
  } catch (const Expected& error) {
    return contains(error.what(), part);
  }
  return testing::AssertionFailure() << "nothing was thrown; expected: " << part;
}

/// A file's bytes, and a part of the message that refuses them.
struct Refusal {
  std::string bytes;
  std::string_view message;
};

/// Gives each test an empty folder.
class FileTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] std::string path(std::string_view name) const { return folder_ / name; }
  [[nodiscard]] std::vector<std::string> files_in_folder() const;

  /// Returns the file's path.
  std::string save(std::string_view name, std::string_view bytes) const;

  /// Reads `bytes` from a file called "input".
  io::AnyMatrix read(std::string_view bytes, const io::ReadOptions& options = {}) const;

  void expect_all_read_as(const Rows& expected, const std::vector<std::string>& files) const;
  void expect_refusals(const std::vector<Refusal>& refusals,
                       const io::ReadOptions& options = {}) const;

  /// `source`, for `bytes` in a file called "input".
  [[nodiscard]] io::Source saved(std::string_view bytes) const;

  /// How the test's files are read.
  io::Source source;

 private:
  std::filesystem::path folder_;
};

/// Points one of the process's descriptors at another for as long as it lives.
class Redirection {
 public:
  Redirection(int descriptor, int target);
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection();

 private:
  int descriptor_;
  int saved_;
};

}  // namespace pivotry::test
