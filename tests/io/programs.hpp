// What the tests of linear programs' files share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "files.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::test {

/// The whole model in one line, as in "min 2 x + 0 y + 5; r: 1 x in [4, inf]; x in [0, 3]". Bounds
/// of 0 and infinity are left out.
std::string algebra_of(const io::LinearProgram& program);

class ProgramFileTest : public FileTest {
 protected:
  /// Reads `bytes` from a file called "input".
  io::LinearProgram read_program(std::string_view bytes, const io::LpOptions& options = {}) const;

  void expect_program(std::string_view bytes, std::string_view algebra,
                      const io::LpOptions& options = {}) const;
  void expect_programs_refused(const std::vector<Refusal>& refusals,
                               const io::LpOptions& options = {}) const;
};

}  // namespace pivotry::test
