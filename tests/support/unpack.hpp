// Real data that is kept compressed.
#pragma once

#include <filesystem>
#include <string>

namespace pivotry::test {

/// A copy of data_path(relative + ".xz"), unpacked under the same name. It lasts until the process
/// ends.
std::filesystem::path unpacked(const std::string& relative);

}  // namespace pivotry::test
