#include "io/text/format_signs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/matrix/npy_header.hpp"
#include "io/stream/file_format.hpp"
#include "io/text/table_cells.hpp"

namespace pivotry::io {
namespace {

using Sign = std::pair<std::string_view, std::string_view>;

// How a line starts, in lower case and without blanks or what a spreadsheet adds.
constexpr auto kOwnSigns = std::to_array<Sign>(
    {{"%%matrixmarket", "mtx"}, {"%matrixmarket", "mtx"}, {"dimension:", "tsplib"}});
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
bool is_dimacs_problem(const Fields& words) {
  constexpr std::array<std::string_view, 7> kProblems = {"sp",  "edge", "col", "max",
                                                         "min", "asn",  "tw"};
  return words.size() >= 4 && words[0] == "p" && std::ranges::count(kProblems, words[1]) != 0 &&
         (words.size() == 4 || words[4] == "#");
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
  const bool is_plain =
      line == "#type:matrix" || line == "#type:scalar" || line == "#type:floatmatrix";
  return is_plain ? "" : "Octave's text of another type than matrix";
}

std::string_view format_by_content(TextScanner& scanner) {
  std::string previous;
  Fields words;
  bool is_among_titles = true;
  for (std::size_t bytes = 0; bytes < 1 << 16 && scanner.next_line();
       bytes += scanner.line().size()) {
    std::string line = to_lower(scanner.line().substr(0, 256));
    std::ranges::replace_if(line, [](char c) { return c == '"' || c == ',' || c == ';'; }, ' ');
    split_fields(line, kBlanks, words);
    if (is_among_titles && is_dimacs_problem(words)) return "dimacs";
    std::erase_if(line, is_blank);
    for (const auto& [sign, format] : kOwnSigns) {
      if (is_among_titles && line.starts_with(sign)) return format;
    }
    if (const auto format = foreign_format(line, previous, scanner.line_number());
        !format.empty()) {
      scanner.fail(fmt::format(
          "this is {}, a format that Pivotry does not read; save the data as CSV or Matrix Market",
          format));
    }
    is_among_titles = is_among_titles && may_be_title(scanner.line());
    previous = std::move(line);
  }
  return {};
}

}  // namespace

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
