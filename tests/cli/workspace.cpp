#include "cli/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

namespace pivotry::test {

namespace fs = std::filesystem;
using Complex = std::complex<double>;

std::string matrix_path(const std::string& name) {
  return std::filesystem::absolute(data_path("matrices/" + name));
}

std::string case_path(const std::string& name) {
  return matrix_path("cases/" + name);
}

Workspace::Workspace(Words shared_arguments) : shared_arguments_(std::move(shared_arguments)) {
  std::string name = fs::temp_directory_path() / "pivotry-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  folder_ = name;
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Words Workspace::files() const {
  Words names;
  for (const auto& entry : fs::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

void Workspace::write(const std::string& name, const std::string& text) const {
  std::ofstream(path(name), std::ios::binary) << text;
}

void Workspace::write(const std::string& name, const Rows& rows, io::Dtype dtype) const {
  io::Matrix<Complex> matrix;
  matrix.rows = std::ssize(rows);
  matrix.columns = std::ssize(rows.front());
  for (const auto& row : rows) matrix.entries.insert(matrix.entries.end(), row.begin(), row.end());
  io::write_matrix(path(name), io::convert(std::move(matrix), dtype));
}

void Workspace::write_identity(const std::string& name, Index n) const {
  std::string text = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {0}\n", n);
  for (Index i = 1; i <= n; ++i) text += fmt::format("{0} {0} 1\n", i);
  write(name, text);
}

std::string Workspace::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path(name), std::ios::binary).rdbuf();
  return text.str();
}

std::string Workspace::sha256(const std::string& name) const {
  std::string digits(64, ' ');
  // NOLINTNEXTLINE(bugprone-command-processor)
  std::FILE* const sum = popen(("sha256sum < '" + path(name) + "'").c_str(), "r");
  if (sum == nullptr) return "sha256sum did not start";
  digits.resize(std::fread(digits.data(), 1, digits.size(), sum));
  pclose(sum);
  return digits;
}

Launch Workspace::launch(Words arguments) const {
  arguments.insert(arguments.end(), shared_arguments_.begin(), shared_arguments_.end());
  return {.arguments = std::move(arguments), .environment = {}, .folder = folder_};
}

Outcome Workspace::run(const Words& arguments) const {
  return Process(launch(arguments)).wait();
}

Outcome Workspace::run_piped(const std::string& input, const Words& arguments) const {
  Channel pipe = make_pipe();
  EXPECT_EQ(::write(pipe.writer.number(), input.data(), input.size()), std::ssize(input));
  pipe.writer.close();
  Launch piped = launch(arguments);
  piped.input = pipe.reader.number();
  return Process(piped).wait();
}

ParsedJson Workspace::run_json(Words arguments, int exit_code, const std::string& status) const {
  SCOPED_TRACE(testing::PrintToString(arguments));
  arguments.emplace_back("--json");
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.errors;
  ParsedJson json(outcome.output);
  EXPECT_EQ(json.text("/status"), status);
  EXPECT_TRUE(json.has("/device") && json.has("/seconds") && json.has("/check/passed"));
  EXPECT_EQ(json.has("/message"), exit_code != 0);
  return json;
}

void Workspace::expect_error(const Words& arguments, int exit_code, const Words& causes) const {
  const Words before = files();
  const std::string message = run_json(arguments, exit_code, "error").text("/message");
  for (const std::string& cause : causes) EXPECT_THAT(message, testing::HasSubstr(cause));
  EXPECT_EQ(files(), before) << message;
}

void Workspace::expect_cancellable_inverse(
    Index first_order, const std::function<Words(Index order)>& write_input) const {
  for (Index order = first_order; order < 4 * first_order; order += order / 2) {
    Words arguments = write_input(order);
    arguments.insert(arguments.end(), {"-o", "x.npy", "--device", "cpu", "--threads", "1"});
    const Words before = files();
    Channel terminal = make_terminal();
    Launch slow = launch(std::move(arguments));
    slow.errors = terminal.writer.number();
    Process process(slow);
    terminal.writer.close();
    const std::string bar = read_until(terminal.reader, " left");
    process.send(SIGINT);
    const std::string rest = read_until(terminal.reader);
    const int exit_code = process.wait().exit_code;
    if (exit_code == 0 && std::filesystem::remove(path("x.npy"))) continue;
    EXPECT_THAT(bar, testing::HasSubstr("\rinverting ["));
    EXPECT_THAT(rest, testing::HasSubstr("   \rpivotry: error: cancelled"));
    EXPECT_EQ(exit_code, 3);
    EXPECT_EQ(files(), before);
    return;
  }
  ADD_FAILURE() << "no run was cancelled";
}

void Workspace::expect_matrix(const std::string& name, const Rows& expected,
                              double tolerance) const {
  const auto matrix =
      std::get<io::Matrix<Complex>>(io::read_matrix(path(name), {.dtype = io::Dtype::c128}));
  ASSERT_EQ(matrix.rows, std::ssize(expected));
  ASSERT_EQ(matrix.columns, expected.empty() ? 0 : std::ssize(expected.front()));
  for (std::size_t at = 0; at < matrix.entries.size(); ++at) {
    const auto [row, column] = matrix.position_of(at);
    const Complex wanted = expected[row][column];
    const double scale = wanted == 0.0 ? 1 : std::abs(wanted);
    EXPECT_LE(std::abs(matrix.entries[at] - wanted) / scale, tolerance)
        << "row " << row << ", column " << column << " is " << matrix.entries[at];
  }
}

}  // namespace pivotry::test
