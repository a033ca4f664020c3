// The fixture of the command's tests: an empty folder to run it in.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cli/parsed_json.hpp"
#include "cli/process.hpp"
#include "io/matrix/npy_array.hpp"
#include "pivotry/io/matrix.hpp"
#include "support/environment.hpp"

namespace pivotry::test {

using Words = std::vector<std::string>;
using Rows = std::vector<std::vector<std::complex<double>>>;

/// Absolute paths of the shared test matrices, and of the small cases among them.
[[nodiscard]] std::string matrix_path(const std::string& name);
[[nodiscard]] std::string case_path(const std::string& name);

class Workspace {
 public:
  /// Every run gets `shared_arguments` after its own.
  explicit Workspace(Words shared_arguments = {});
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// The names of the files, hidden ones too, in order.
  [[nodiscard]] Words files() const;
  void write(const std::string& name, const std::string& text) const;
  void write(const std::string& name, const Rows& rows, io::Dtype dtype) const;
  /// A square .npy array of 4- or 8-byte numbers, with the entries in the file's order.
  template <class T>
  void write_array(const std::string& name, const std::vector<T>& entries,
                   Layout layout = Layout::row_major) const {
    const Index n = std::lround(std::sqrt(entries.size()));
    const std::string type = {std::is_integral_v<T> ? 'i' : 'f', sizeof(T) == 4 ? '4' : '8'};
    write(name, io::format_npy_header({type, /*is_byte_swapped=*/false, layout, {n, n}})
                    .append(reinterpret_cast<const char*>(entries.data()), n * n * sizeof(T)));
  }
  /// A few bytes a row that stand for a job of any size.
  void write_identity(const std::string& name, Index n) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::string sha256(const std::string& name) const;

  [[nodiscard]] Launch launch(Words arguments) const;
  [[nodiscard]] Outcome run(const Words& arguments) const;
  /// With `input`, which must fit in a pipe, on standard input.
  [[nodiscard]] Outcome run_piped(const std::string& input, const Words& arguments) const;
  /// Adds --json, and expects the exit code, the status and the keys that every outcome has.
  [[nodiscard]] ParsedJson run_json(Words arguments, int exit_code = 0,
                                    const std::string& status = "ok") const;
  /// Expects an error whose message holds every one of `causes`, and no file to be added.
  void expect_error(const Words& arguments, int exit_code, const Words& causes) const;
  /// Runs a long inverse on one thread, and interrupts it once its progress bar shows. Expects the
  /// bar to be erased, and no file to be added. `write_input` returns the command. A run that ends
  /// before its signal arrives is tried again at a larger order.
  void expect_cancellable_inverse(Index first_order,
                                  const std::function<Words(Index order)>& write_input) const;
  /// Expects each entry to be within `tolerance` of the expected one, relative to that entry, or
  /// absolute where it is zero.
  void expect_matrix(const std::string& name, const Rows& expected, double tolerance = 1e-14) const;

 private:
  std::filesystem::path folder_;
  Words shared_arguments_;
};

/// For what does not depend on the device.
class CommandTest : public testing::Test, public Workspace {};

/// Runs the command with --device. Each run on a GPU takes a second or so to start it.
class CommandOnTarget : public OnTarget, public Workspace {
 protected:
  CommandOnTarget() : Workspace({"--device", to_string(GetParam())}) {}
};

}  // namespace pivotry::test
