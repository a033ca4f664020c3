// Finds the real data for tests and benchmarks, and unpacks what is kept compressed.
#pragma once

#include <filesystem>
#include <string>

namespace pivotry::test {

/// `relative` inside PIVOTRY_TEST_DATA, which defaults to ../shared/data beside the source tree.
std::filesystem::path data_path(const std::string& relative);

/// The same, but throws if nothing is there.
std::filesystem::path existing_data_path(const std::string& relative);

/// A copy of data_path(relative + ".xz"), unpacked under the same name. It lasts until the process
/// ends.
std::filesystem::path unpacked(const std::string& relative);

}  // namespace pivotry::test
