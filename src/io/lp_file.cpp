#include "io/lp_file.hpp"

#include "io/file_format.hpp"
#include "io/mps.hpp"

namespace pivotry::io {

LinearProgram read_linear_program(const std::string& path) {
  InputStream stream(path);
  refuse_foreign_format(stream);
  TextScanner scanner(stream);
  return read_mps(scanner);
}

}  // namespace pivotry::io
