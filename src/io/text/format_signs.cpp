#include "io/text/format_signs.hpp"

#include <algorithm>
#include <array>

#include "io/stream/npz_members.hpp"
#include "io/text/cells.hpp"

namespace pivotry::io {
namespace {

using Sign = std::pair<std::string_view, std::string_view>;

// How a line starts, once it is squeezed.
constexpr auto kForeignSigns = std::to_array<Sign>({
    {"*vertices", "Pajek"},
    {"graph[", "GML"},
    {"<graphml", "GraphML"},
    {"<?xml", "XML such as GraphML"},
    {"<numberof", "TNTP"},
    {"<endofmetadata>", "TNTP"},
    {"dln=", "UCINET DL"},
    {"/*objectivefunction", "lp_solve"},
});

// An edge list may have a vertex called p, so the problem must be a known one.
bool is_dimacs_problem(std::string_view line) {
  const Names words = words_between(to_lower(line.substr(0, 256)), kPadding);
  return words.size() >= 4 && words[0] == "p" && (words.size() == 4 || words[4] == "#") &&
         is_one_of(words[1], {"sp", "edge", "col", "max", "min", "asn", "tw"});
}

std::string_view foreign_format(const std::string& line, const std::string& previous,
                                Index number) {
  for (const auto& [sign, format] : kForeignSigns) {
    if (line.starts_with(sign) || previous + line == sign) return format;
  }
  if (line.ends_with('{') && line.find("graph") <= 8) return "Graphviz";
  // Its third line starts with a type such as RUA, and its fourth with a format such as (16I5).
  if (number == 4 && line.starts_with('(') && line.find('i') < line.find(')') &&
      previous.find_first_of("rcpiq") == 0 && previous.find_first_of("0123456789") == 3) {
    return "Harwell-Boeing";
  }
  // Of Octave's types, only one plain matrix is also a table.
  if (!previous.starts_with("#name:") || !line.starts_with("#type:")) return {};
  if (line.starts_with("#type:sparse")) return "Octave sparse";
  if (number > 3) return "Octave's text of several variables";
  const bool is_plain = is_one_of(line, {"#type:matrix", "#type:scalar", "#type:floatmatrix"});
  return is_plain ? "" : "Octave's text of another type than matrix";
}

std::string_view format_by_content(TextScanner& scanner) {
  std::string previous;
  bool is_among_titles = true;
  for (std::size_t bytes = 0; bytes < 1 << 16 && scanner.next_line();
       bytes += scanner.line().size()) {
    std::string line = squeezed(scanner.line());
    if (is_among_titles && is_dimacs_problem(scanner.line())) return "dimacs";
    if (is_among_titles && is_matrix_market_banner(line)) return "mtx";
    if (is_among_titles && line.starts_with("dimension:")) return "tsplib";
    if (const auto format = foreign_format(line, previous, scanner.line_number());
        !format.empty()) {
      scanner.fail(
          "this is {}, a format that Pivotry does not read; save the data as CSV or Matrix Market",
          format);
    }
    is_among_titles = is_among_titles && may_be_title(scanner.line());
    previous = std::move(line);
  }
  return {};
}

}  // namespace

std::string squeezed(std::string_view line) {
  std::string letters = to_lower(line.substr(0, 256));
  std::erase_if(letters, [](char c) { return kPadding.find(c) != std::string_view::npos; });
  return letters;
}

bool is_matrix_market_banner(std::string_view line) {
  const std::string letters = squeezed(line);
  return letters.starts_with("%%matrixmarket") || letters.starts_with("%matrixmarket");
}

void refuse_foreign_format(InputStream& stream) {
  const auto starts_with = [&](std::string_view magic) {
    return stream.peek(magic.size()) == magic;
  };
  if (starts_with("\x89HDF")) stream.fail("is an HDF5 file; save the matrix as .npy or .csv");
  if (starts_with(kNpzMember))
    stream.fail("is SciPy's sparse matrix; save it with toarray() as .npy");
  if (starts_with("MATLAB 5.0 MAT-file"))
    stream.fail("is a MATLAB file; save the matrix with writematrix");
}

std::string format_of(InputStream& stream, TextScanner& scanner) {
  if (stream.peek(kNpyMagic.size()) == kNpyMagic) return "npy";
  refuse_foreign_format(stream);
  if (!stream.source().format.empty()) return stream.source().format;
  scanner.mark();
  const std::string_view format = format_by_content(scanner);
  scanner.rewind();
  if (!format.empty()) return std::string(format);
  // The extension speaks for a file whose header is lost, so that it is not read as a table.
  const std::string extension = stream.extension();
  if (extension == ".mtx") return "mtx";
  if (extension == ".lgl" || extension == ".adjlist")
    stream.fail("holds adjacency lists, which Pivotry does not read");
  if (extension == ".gr") return "dimacs";
  return extension == ".tsp" || extension == ".atsp" ? "tsplib" : "";
}

}  // namespace pivotry::io
