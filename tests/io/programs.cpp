#include "programs.hpp"

#include <fmt/format.h>

namespace pivotry::test {
namespace {

std::vector<std::string> terms_by_row(const io::LinearProgram& program) {
  std::vector<std::string> rows(program.row_names.size());
  const bool is_by_rows = program.layout == Layout::row_major;
  for (std::size_t major = 0; major + 1 < program.offsets.size(); ++major) {
    for (Index at = program.offsets[major]; at < program.offsets[major + 1]; ++at) {
      const std::size_t minor = program.indices[at];
      std::string& row = rows.at(is_by_rows ? major : minor);
      row += fmt::format("{} {} {}", row.empty() ? "" : " +", program.values[at],
                         program.column_names.at(is_by_rows ? minor : major));
    }
  }
  return rows;
}

}  // namespace

std::string algebra_of(const io::LinearProgram& program) {
  std::string text = program.sense == lp::Sense::minimize ? "min" : "max";
  for (Index j = 0; j < program.columns(); ++j) {
    text +=
        fmt::format("{} {} {}", j == 0 ? "" : " +", program.costs.at(j), program.column_names[j]);
  }
  if (program.constant != 0) text += fmt::format(" + {}", program.constant);
  const std::vector<std::string> terms = terms_by_row(program);
  for (Index i = 0; i < program.rows(); ++i) {
    text += fmt::format("; {}:{} in [{}, {}]", program.row_names[i], terms[i],
                        program.row_lower.at(i), program.row_upper.at(i));
  }
  for (Index j = 0; j < program.columns(); ++j) {
    if (program.column_lower.at(j) == 0 && program.column_upper.at(j) == lp::kInfinity) continue;
    text += fmt::format("; {} in [{}, {}]", program.column_names[j], program.column_lower[j],
                        program.column_upper[j]);
  }
  return text;
}

io::LinearProgram ProgramFileTest::read_program(std::string_view bytes,
                                                const io::LpOptions& options) const {
  return io::read_linear_program(save("input", bytes), options);
}

void ProgramFileTest::expect_program(std::string_view bytes, std::string_view algebra,
                                     const io::LpOptions& options) const {
  SCOPED_TRACE(bytes);
  EXPECT_EQ(algebra_of(read_program(bytes, options)), algebra);
}

void ProgramFileTest::expect_programs_refused(const std::vector<Refusal>& refusals,
                                              const io::LpOptions& options) const {
  for (const Refusal& refusal : refusals) {
    EXPECT_TRUE(throws<InputError>([&] { read_program(refusal.bytes, options); }, refusal.message))
        << refusal.bytes;
  }
}

}  // namespace pivotry::test
