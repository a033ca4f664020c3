// Chooses the format in which a model is written.
#include <fmt/format.h>

#include "io/lp/written_model.hpp"
#include "io/stream/input_stream.hpp"
#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::io {

ModelFormat model_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".lp") return ModelFormat::lp;
  if (extension == ".mps" || is_written_in_place(path)) return ModelFormat::mps;
  throw UsageError(
      fmt::format("cannot tell what format to write {} in: end its name in .mps or .lp, with .gz "
                  "after that to compress it",
                  printable(path)));
}

std::vector<std::string> write_lp(const std::string& path, const lp::Model& model,
                                  const ModelNames& names) {
  const bool is_mps = model_format(path) == ModelFormat::mps;
  LinearProgram copy =
      writable_copy(model, names, is_mps ? Layout::column_major : Layout::row_major);
  OutputFile file(path);
  std::vector<std::string> warnings =
      is_mps ? write_mps(file, std::move(copy)) : write_cplex_lp(file, std::move(copy));
  file.commit();
  return warnings;
}

std::vector<std::string> write_lp(const std::string& path, const LinearProgram& program) {
  return write_lp(path, program.model(), {program.name, program.row_names, program.column_names});
}

}  // namespace pivotry::io
