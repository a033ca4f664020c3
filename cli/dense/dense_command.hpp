// The arguments and the steps that inv, solve, cholesky, det and check inv share. Every message
// names a file.
#pragma once

#include <functional>
#include <string>

#include "pivotry/stack.hpp"
#include "shell/input_file.hpp"
#include "shell/output_path.hpp"

namespace pivotry::cli {

struct InputMatrix {
  std::string name;  ///< The path, or "standard input".
  io::AnyMatrix matrix;
  io::MatrixShape shape = io::MatrixShape(matrix);

  /// The matrix, which has the same type as `like`.
  template <class T>
  io::Matrix<T>& typed_like(const io::Matrix<T>& /*like*/) {
    return std::get<io::Matrix<T>>(matrix);
  }
};

class DenseCommand : public Command {
 protected:
  static constexpr const char* kMatrixOrBatch = "A square matrix, or a 3-D batch of them";

  /// The operand A, then `own`, --dtype, --seed and the options that say how to read the files.
  std::vector<Argument> arguments(const std::string& what, std::vector<Argument> own,
                                  InputFile* second = nullptr);

  [[nodiscard]] InputMatrix read(const InputFile& file, io::ReadOptions asked,
                                 const HostBudget& budget, Report& report) const;
  [[nodiscard]] InputMatrix read_square(const InputFile& file, io::Batches batches,
                                        const HostBudget& budget, Report& report) const;
  /// Reads A, which may be a batch, once `output` is known to be usable.
  [[nodiscard]] InputMatrix read_a(const OutputPath& output, const Options& options,
                                   Report& report) const;
  /// Gives both the smallest type that holds the entries of either.
  static void promote(InputMatrix& first, InputMatrix& second, const Options& options);

  using Call = std::function<stack::Result(Context&, const stack::Options&)>;
  stack::Result run_stack(const Options& options, std::string_view activity, std::size_t held,
                          Report& report, const Call& call) const;

  // NOLINTBEGIN(*-non-private-member-variables-in-classes,readability-identifier-naming)
  InputFile a_file_;
  std::optional<io::Dtype> dtype_;
  std::uint64_t seed_ = 0;
  bool skips_check_ = false;
  // NOLINTEND(*-non-private-member-variables-in-classes,readability-identifier-naming)
};

[[nodiscard]] inline DenseResult only_item(const stack::Result& result) {
  return {result.status, result.rcond.front(), result.check};
}

[[nodiscard]] std::string describe_singular(const InputMatrix& a, const DenseResult& result);
[[nodiscard]] std::string describe_asymmetry(const InputMatrix& a);

/// For a single matrix: its figures, and the verdict on `answer`, such as "the inverse of A.mtx".
void report_dense(const DenseResult& result, const InputMatrix& a, const std::string& answer,
                  Report& report);

}  // namespace pivotry::cli
