// Every text format, in every way that people save it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <functional>
#include <map>
#include <sstream>

#include "graphs.hpp"
#include "pivotry/io/graph.hpp"
#include "pivotry/io/sparse.hpp"
#include "programs.hpp"
#include "utf16_bytes.hpp"

namespace pivotry::test {
namespace {

using Text = std::string;
using Change = std::function<Text(const Text&)>;

Change replacing(Text from, Text to) {
  return [from = std::move(from), to = std::move(to)](Text text) {
    for (std::size_t at = 0; (at = text.find(from, at)) != Text::npos; at += to.size()) {
      text.replace(at, from.size(), to);
    }
    return text;
  };
}

Change between(Text before, Text after = "") {
  return [before = std::move(before), after = std::move(after)](const Text& text) {
    return before + text + after;
  };
}

Change as_utf16(std::endian order) {
  return [=](const Text& text) { return ascii_as_utf16(text, order); };
}

Change with_case(int (*convert)(int)) {
  return [convert](Text text) {
    for (char& c : text) c = static_cast<char>(convert(c));
    return text;
  };
}

struct Variant {
  Text name;
  /// Null for the format's own.
  const char* separator = nullptr;
  Change file = between("");
  Change cell = between("");
  Change keyword = between("");
  Change number = between("");
  /// What stands for @.
  Text label = "b";
};

std::vector<Variant> variants() {
  const Change comma = replacing(".", ",");
  const Change quotes = between("\"", "\"");
  return {
      {.name = "clean"},
      {.name = "CRLF", .file = replacing("\n", "\r\n")},
      {.name = "CR", .file = replacing("\n", "\r")},
      {.name = "byte-order mark", .file = between("\xEF\xBB\xBF")},
      {.name = "UTF-16", .file = as_utf16(std::endian::little)},
      {.name = "UTF-16, big-endian", .file = as_utf16(std::endian::big)},
      {.name = "gzip", .file = [](const Text& text) { return gzip(text); }},
      {.name = "trailing spaces", .file = replacing("\n", "  \n")},
      {.name = "blank lines", .file = replacing("\n", "\n\n \t\n")},
      {.name = "blank first line", .file = between("\n")},
      {.name = "no final newline",
       .file = [](const Text& text) { return text.substr(0, text.size() - 1); }},
      {.name = "title", .file = between("A small case, saved for the report\n\n")},
      {.name = "title with a year", .file = between("2024 results\n")},
      {.name = "title in another script", .file = between("Расчёт 結果\n")},
      {.name = "upper case", .keyword = with_case(std::toupper)},
      {.name = "lower case", .keyword = with_case(std::tolower)},
      {.name = "spaces", .separator = "   "},
      {.name = "tabs", .separator = "\t"},
      {.name = "commas", .separator = ","},
      {.name = "semicolons", .separator = ";"},
      {.name = "padded rows", .separator = ";", .file = replacing("\n", ";;\n")},
      {.name = "title in a sheet", .separator = ";", .file = between("Results;;\n;;\n")},
      {.name = "quotes", .cell = quotes},
      {.name = "semicolons and decimal commas", .separator = ";", .number = comma},
      {.name = "tabs and decimal commas", .separator = "\t", .number = comma},
      {.name = "quoted decimal commas", .separator = ",", .cell = quotes, .number = comma},
      {.name = "+1", .number = between("+")},
      {.name = ".5", .number = replacing("0.", ".")},
      {.name = "1D3", .number = replacing("1000", "1D3")},
      {.name = "1.0D+03", .number = replacing("1000", "1.0D+03")},
      {.name = "Greek label", .label = "Αθήνα"},
      {.name = "Japanese label", .label = "東京"},
      {.name = "Persian label", .label = "خانه\u200Cها"},
      {.name = "Latin-1 label", .label = "Z\xFCrich"},
  };
}

// The clean file has its cells between spaces. ^ marks a keyword, = a number and @ the label.
struct Format {
  Text name;
  const char* separator;
  Text cells;
  Text (*read)(const Text& path, const Text& label);
  Text expected;
  /// The variants that are ambiguous in this format, and a part of the message for each.
  std::map<Text, Text> refused = {};
};

Text text_of(const Format& format, const Variant& variant) {
  Text text;
  std::istringstream lines(format.cells);
  for (Text line; std::getline(lines, line); text += '\n') {
    std::istringstream cells(line);
    const char* separator = "";
    for (Text cell; cells >> cell;) {
      const Text rest = cell.substr(1);
      if (cell.starts_with('^')) cell = variant.keyword(rest);
      if (cell.starts_with('=')) cell = variant.number(rest);
      if (cell.starts_with('@')) cell = variant.label + rest;
      text += separator + variant.cell(cell);
      separator = variant.separator != nullptr ? variant.separator : format.separator;
    }
  }
  return variant.file(text);
}

Text as_dense(const Text& path, const Text& /*label*/) {
  Text text;
  for (const auto& row : rows_of(io::read_matrix(path))) {
    for (const std::complex<double> entry : row) text += fmt::format("{} ", entry.real());
    text.back() = ';';
  }
  return text;
}

Text as_sparse(const Text& path, const Text& /*label*/) {
  const io::SparseMatrix matrix = io::read_sparse(path, io::Dtype::f64);
  return fmt::format("{} / {} / {}", fmt::join(matrix.offsets.span(), " "),
                     fmt::join(matrix.indices.span(), " "),
                     fmt::join(std::get<std::vector<double>>(matrix.values), " "));
}

Text as_words(const Text& path, const Text& /*label*/) {
  return fmt::format("{}", fmt::join(io::read_words(path).words.span(), " "));
}

Text as_graph(const Text& path, const Text& /*label*/) {
  return edges_in(io::read_graph(path));
}

Text as_pairs(const Text& path, const Text& label) {
  return edges_in(io::read_pairs(path, Labels{"a", label}, {}));
}

Text as_program(const Text& path, const Text& /*label*/) {
  return algebra_of(io::read_linear_program(path));
}

std::vector<Format> formats() {
  const Text matrix = "0.5 1000;0 2;";
  const Text coordinate =
      "^%%MatrixMarket ^matrix ^coordinate ^real ^general\n% remark\n"
      "2 2 3\n1 1 =0.5\n1 2 =1000\n2 2 =2";
  const Text distances = "a>a:0 a>@:0.5 @>a:1000 @>@:0";
  const Text arcs = "1>2:0.5 2>1:1000";
  const Text program = "max 0.5 x + 2 @; r: 1000 x + 1 @ in [-inf, 1000]; x in [0, 0.5]";
  std::map<Text, Text> lp_refusals = {{"tabs and decimal commas", "'0,5' is not a number"}};
  for (const char* name : {"padded rows", "quotes", "quoted decimal commas"}) {
    lp_refusals[name] = "plain text";
  }
  lp_refusals.insert({{"commas", "is not a number"},
                      {"semicolons", "plain text"},
                      {"title in a sheet", "plain text"},
                      {"semicolons and decimal commas", "is not a number"},
                      {"1D3", "not 'x'"},
                      {"1.0D+03", "not 'D'"}});
  return {
      {"table", ",", "=0.5 =1000\n=0 =2", as_dense, matrix},
      {"table with a header", ",", "^Left @\n=0.5 =1000\n=0 =2", as_dense, matrix},
      {"table with labels", ",", "^Name a @\na =0.5 =1000\n@ =0 =2", as_dense, matrix},
      {"table of bits",
       " ",
       "=1 =0\n=1 =1",
       as_words,
       "1 3",
       {{"title with a year", "'results' in column 2 is not a number"},
        {"title in another script", "not a whole number of 64-bit words"}}},
      {"Matrix Market array", " ",
       "^%%MatrixMarket ^matrix ^array ^real ^general\n2 2\n=0.5\n=0\n=1000\n=2", as_dense, matrix},
      {"Matrix Market coordinates", " ", coordinate, as_dense, matrix},
      {"sparse Matrix Market", " ", coordinate, as_sparse, "0 2 3 / 0 1 1 / 0.5 1000 2"},
      {"Matrix Market graph", " ", coordinate, as_graph, "1>1:0.5 1>2:1000 2>2:2"},
      {"edge list", " ", "a @ =0.5\n@ a =1000", as_graph, "a>@:0.5 @>a:1000"},
      {"edge list of ids", " ", "1 2 =0.5\n2 1 =1000", as_graph, arcs},
      {"edge list with a header", ",", "^Source ^Target ^Weight\na @ =0.5\n@ a =1000", as_graph,
       "a>@:0.5 @>a:1000"},
      {"DIMACS", " ", "^c @\n^p ^sp 2 2\n^a 1 2 =0.5\n^a 2 1 =1000", as_graph, arcs},
      {"TSPLIB", " ",
       "^Name: @\n^Dimension : 2\n^Edge_Weight_Format: ^Full_Matrix\n^Edge_Weight_Section\n"
       "=0 =0.5\n=1000 =0\n^Eof",
       as_graph, "1>1:0 1>2:0.5 2>1:1000 2>2:0"},
      {"pairs",
       ",",
       "=0 =0.5\n=1000 =0",
       as_pairs,
       distances,
       {{"title", "stands where the graph's order"}}},
      {"pairs with labels", ",", "^From a @\na =0 =0.5\n@ =1000 =0", as_pairs, distances},
      {"MPS", " ",
       "^Name plan\n^Objsense ^Max\n^Rows\n^N z\n^L r\n^Columns\nx z =0.5 r =1000\n@ z =2 r =1\n"
       "^Rhs\ns r =1000\n^Bounds\n^Up s x =0.5\n^Endata",
       as_program, program},
      {"CPLEX LP", " ",
       "^Maximize\n=0.5 x + =2 @\n^Subject ^To\nr: =1000 x + @ <= =1000\n^Bounds\nx <= =0.5\n^End",
       as_program, program, lp_refusals},
      {"dense layout", " ", "1 2\n=0.5 =2\n=1000\n=1000 =1", as_program,
       "max 0.5 x1 + 2 x2; c1: 1000 x1 + 1 x2 in [1000, 1000]"},
  };
}

using Variants = FileTest;

TEST_F(Variants, GiveTheCleanResultOrNameTheCause) {
  for (const Format& format : formats()) {
    for (const Variant& variant : variants()) {
      const Text file = save("input", text_of(format, variant));
      const auto refusal = format.refused.find(variant.name);
      Text outcome;
      try {
        outcome = format.read(file, variant.label);
      } catch (const InputError& error) {
        outcome = error.what();
      }
      if (refusal != format.refused.end()) {
        EXPECT_TRUE(contains(outcome, refusal->second)) << format.name << ", " << variant.name;
      } else {
        EXPECT_EQ(outcome, replacing("@", variant.label)(format.expected))
            << format.name << ", " << variant.name;
      }
    }
  }
}

}  // namespace
}  // namespace pivotry::test
