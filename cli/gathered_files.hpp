// The checkpoints in the folder that --gather names.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/paged_array.hpp"
#include "options.hpp"
#include "pivotry/error.hpp"

namespace pivotry::cli {

class GatheredFiles {
 public:
  /// Reads its files named *.ckpt, which stay as they are. Throws InputError if there are none.
  GatheredFiles(const std::string& folder, const Options& options);

  [[nodiscard]] std::vector<std::span<const std::byte>> contents() const;
  /// If the library's error is about one of them, throws it again with that file's name.
  void name_culprit(const InputError& error) const;

 private:
  std::vector<std::string> paths_;
  std::vector<io::PagedArray<std::byte>> files_;
};

}  // namespace pivotry::cli
