// The text layout of Spampinato and Elster's solver: m and n, then c, b and A by rows. It means to
// maximise c·x subject to A·x = b and x ≥ 0.
#include <algorithm>
#include <limits>

#include "io/lp/model_builder.hpp"
#include "io/text/cells.hpp"
#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

// The numbers of the file, wherever its lines break. Titles may stand above the first.
class NumberStream {
 public:
  NumberStream(TextScanner& scanner, const ModelBuilder& model)
      : scanner_(scanner), model_(model) {}

  [[nodiscard]] bool is_at_end() {
    constexpr std::size_t kLongLine = 1 << 16;
    while (is_between_lines() && scanner_.next_line()) {
      const std::string_view line = scanner_.line();
      if (!has_begun_ && is_matrix_market_banner(line))
        scanner_.fail_at(0, "is a matrix, not a linear program");
      if (trim(line).substr(0, 1).find_first_of("#%") == 0) continue;
      has_begun_ = has_begun_ || count_opening_numbers(scanner_) > 0;
      if (!has_begun_) continue;
      if (line.size() > kLongLine) model_.require_room(line.size() * sizeof(std::string_view));
      splitter_.split_before_comment(line);
      next_ = 0;
    }
    return is_between_lines();
  }
  [[nodiscard]] bool is_between_lines() const { return next_ == splitter_.words().size(); }

  // `part` names what is being read.
  std::string_view take(std::string_view part) {
    if (is_at_end()) scanner_.fail("truncated: the file ends inside {}", part);
    return splitter_.number(next_++);
  }

  void require_certain() const { splitter_.require_certain(); }

 private:
  TextScanner& scanner_;
  const ModelBuilder& model_;
  WordSplitter splitter_{scanner_};
  std::size_t next_ = 0;
  bool has_begun_ = false;
};

}  // namespace

Index count_opening_numbers(const TextScanner& scanner) {
  constexpr std::size_t kBytesTried = 1024;
  Fields words = WordSplitter(scanner).split_before_comment(scanner.line().substr(0, kBytesTried));
  if (scanner.line().size() > kBytesTried && !words.empty()) words.pop_back();
  return std::ranges::all_of(words, is_real_number) ? std::ssize(words) : 0;
}

void read_dense_lp(TextScanner& scanner, ModelBuilder& model) {
  NumberStream numbers(scanner, model);
  const Index m = scanner.whole_number(numbers.take("the sizes"));
  const Index n = scanner.whole_number(numbers.take("the sizes"));
  if (std::max(m, n) > std::numeric_limits<std::int32_t>::max()) {
    scanner.fail("{} by {} is beyond the limit of 2^31 - 1 rows or columns", m, n);
  }

  // Nothing is allocated ahead of the numbers, so wrong sizes cost no memory.
  const auto read_list = [&](std::string_view part, Index count, const auto& store) {
    for (Index at = 0; at < count; ++at) store(at, scanner.number<double>(numbers.take(part)));
    if (numbers.is_between_lines() || !scanner.source().format.empty()) return;
    scanner.fail(
        "{} ends in the middle of a line; if the order is indeed m, n, c, b and A by rows, give "
        "--format dense",
        part);
  };
  LinearProgram& program = model.program();
  read_list("c", n, [&](Index column, double cost) {
    model.add_column(fmt::format("x{}", column + 1));
    program.costs.back() = cost;
  });
  read_list("b", m, [&](Index row, double side) {
    model.hold_name(program.row_names.emplace_back(fmt::format("c{}", row + 1)));
    model.add_row({}, {side, side}, scanner.line_number());
  });
  for (Index row = 1; row <= m; ++row) {
    read_list(fmt::format("row {} of A", row), n,
              [&](Index column, double value) { model.add_entry(column, value); });
    program.offsets.push_back(std::ssize(program.values));
  }
  if (!numbers.is_at_end()) {
    scanner.fail("the file goes on after the {} by {} model that it announces", m, n);
  }
  numbers.require_certain();
  program.sense = lp::Sense::maximize;
  program.layout = Layout::row_major;
}

}  // namespace pivotry::io
