// The dense matrices that a command reads and writes. Every message names the file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "command.hpp"
#include "io/dense_file.hpp"
#include "options.hpp"
#include "report.hpp"

namespace pivotry::cli {

struct InputMatrix {
  std::string name;  ///< The path, or "standard input".
  io::AnyMatrix matrix;

  [[nodiscard]] Index rows() const;
  [[nodiscard]] Index columns() const;
  /// "2 by 3".
  [[nodiscard]] std::string shape() const;
  [[nodiscard]] io::Dtype dtype() const { return static_cast<io::Dtype>(matrix.index()); }
};

[[nodiscard]] bool is_complex(io::Dtype dtype);
[[nodiscard]] bool is_double(io::Dtype dtype);
[[nodiscard]] std::size_t entry_bytes(io::Dtype dtype);

/// Reads a command's matrices, which together must stay within --memory-limit.
class MatrixReader {
 public:
  MatrixReader(const Options& options, std::optional<io::Dtype> dtype)
      : memory_limit_(options.memory_limit), dtype_(dtype) {}

  [[nodiscard]] InputMatrix read(const std::string& path);
  [[nodiscard]] InputMatrix read_square(const std::string& path);
  /// Gives both the smallest type that holds the entries of either.
  void promote(InputMatrix& first, InputMatrix& second);

  /// What the matrices read so far hold.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  void convert(InputMatrix& input, io::Dtype dtype);
  [[nodiscard]] std::size_t bytes_left() const;

  std::size_t memory_limit_;
  std::optional<io::Dtype> dtype_;
  std::size_t bytes_ = 0;
  bool read_standard_input_ = false;
};

/// An option that names a file to write, such as -o.
class MatrixOutput {
 public:
  [[nodiscard]] Argument argument(std::string value_name, const std::string& what,
                                  std::string name = "-o,--output");
  [[nodiscard]] const std::optional<std::string>& path() const { return path_; }
  [[nodiscard]] bool wanted() const { return path_.has_value(); }
  /// Throws UsageError if write() would fail. Call it before the long work.
  void require_writable(const Options& options) const;
  /// Does nothing without -o.
  void write(const io::AnyMatrix& matrix, Report& report) const;

 private:
  std::optional<std::string> path_;
};

}  // namespace pivotry::cli
