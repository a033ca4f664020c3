#include "pivotry/io/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>

#include "io/graph/formats.hpp"
#include "io/graph/round_to_units.hpp"
#include "io/matrix/npy_header.hpp"
#include "io/stream/file_format.hpp"
#include "io/stream/output_file.hpp"
#include "io/text/format_signs.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

// Appends "inf", an integer's exact decimal, or the shortest text that keeps a float's bits.
template <Weight T>
void append_weight(std::string& text, T weight, int places) {
  if (weight == kNoPath<T>) {
    text += "inf";
  } else if constexpr (std::is_integral_v<T>) {
    append_decimal(text, weight, places);
  } else {
    append_number(text, weight);
  }
}

// A line at a time, so that converting takes no second matrix.
template <class Stored, class T>
void write_npy_as(OutputFile& file, MatrixView<const T> matrix, int places) {
  const Index n = matrix.rows();
  file.write(format_npy_header(
      {fmt::format("{}{}", std::is_integral_v<Stored> ? 'i' : 'f', sizeof(Stored)),
       /*is_byte_swapped=*/false,
       matrix.layout(),
       {n, n}}));
  std::vector<Stored> line(n);
  const T* value = matrix.data();
  for (Index done = 0; done < n; ++done) {
    for (Stored& stored : line) stored = paths::convert_weight<Stored>(*value++, places);
    file.write({reinterpret_cast<const char*>(line.data()), line.size() * sizeof(Stored)});
  }
}

template <class T>
void write_npy_pairs(OutputFile& file, const PairMatrix& matrix) {
  if (matrix.holds_vertices) {
    write_npy_as<Vertex>(file, matrix.view<Vertex>(), 0);
  } else {
    using Real = std::conditional_t<std::is_integral_v<T>, double, T>;
    write_npy_as<Real>(file, matrix.view<T>(), matrix.values.places);
  }
}

template <class T>
void write_matrix_market_pairs(OutputFile& file, const PairMatrix& matrix) {
  const MatrixView<const T> view = matrix.view<T>();
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n",
                         matrix.holds_vertices ? "integer" : "real"));
  for (Index row = 0; const std::string& label : matrix.labels) {
    file.write(fmt::format("% row {}: {}\n", ++row, printable(label)));
  }
  file.write(fmt::format("{0} {0}\n", view.rows()));
  file.write_lines(view.columns(), view.rows(), '\n',
                   [&](std::string& text, Index column, Index row) {
                     append_weight(text, view(row, column), matrix.values.places);
                   });
}

// Spreadsheets in East Asia also act on the full-width signs. A signed number is no formula, unless
// it has an exponent that they do not know.
bool is_formula(std::string_view label) {
  constexpr auto kSigns =
      std::to_array<std::string_view>({"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"});
  const bool is_number =
      parse_decimal(label) && label.find_first_of("dD") == std::string_view::npos;
  return !is_number &&
         std::ranges::any_of(kSigns, [label](auto sign) { return label.starts_with(sign); });
}

// A label that neither a terminal nor a spreadsheet will act on. Quotes do not stop a formula, but
// an apostrophe does.
std::string heading_for(const std::string& label) {
  return fmt::format("{}{}", is_formula(label) ? "'" : "", printable(label));
}

// Quotes guard against every separator, so that no program takes another for the real one.
std::string cell_for(const std::string& label) {
  std::string heading = heading_for(label);
  if (heading.find_first_of(" ,;\"#%") == std::string::npos) return heading;
  std::string cell = "\"";
  for (const char c : heading) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

template <class T>
void write_table_pairs(OutputFile& file, const PairMatrix& matrix, char separator) {
  const MatrixView<const T> view = matrix.view<T>();
  file.write_lines(view.rows() + 1, view.rows() + 1, separator,
                   [&](std::string& text, Index row, Index column) {
                     if (row > 0 && column > 0) {
                       append_weight(text, view(row - 1, column - 1), matrix.values.places);
                     } else {
                       text += row + column > 0       ? cell_for(matrix.labels[row + column - 1])
                               : separator == kBlanks ? "\"\""
                                                      : "";
                     }
                   });
}

Graph read_any_format(InputStream& stream, const GraphOptions& options) {
  stream.require_format_among({"matrix", "mtx", "npy"});
  TextScanner scanner(stream);
  const std::string format = format_of(stream, scanner);
  stream.note("format", format.empty() ? "matrix" : format);
  if (format == "npy") return read_npy_graph(stream, options);
  if (format == "mtx") return read_matrix_market_graph(scanner, options);
  Table table(scanner);
  return read_weight_table(table, options);
}

void write_one(OutputFile& file, OutputFormat format, const PairMatrix& matrix) {
  std::visit(
      [&]<class T>(const std::vector<T>&) {
        if (format == OutputFormat::npy) {
          write_npy_pairs<T>(file, matrix);
        } else if (format == OutputFormat::matrix_market) {
          write_matrix_market_pairs<T>(file, matrix);
        } else {
          write_table_pairs<T>(file, matrix, separator_of(format));
        }
      },
      matrix.values.values);
}

}  // namespace

void write_pairs(const std::vector<std::pair<std::string, PairMatrix>>& files) {
  std::list<OutputFile> finished;
  for (const auto& [path, matrix] : files) {
    write_one(finished.emplace_back(path), output_format(path), matrix);
    finished.back().finish();
  }
  for (OutputFile& file : finished) file.commit();
}

Graph read_pairs(const Source& source, std::span<const std::string> labels,
                 std::optional<WeightType> type) {
  InputStream stream(source);
  Graph pairs = read_any_format(stream, {type});
  if (pairs.vertices() != std::ssize(labels)) {
    stream.fail(fmt::format("the matrix is {0} by {0}, but the graph has {1}", pairs.vertices(),
                            count_of(std::ssize(labels), "vertex", "vertices")));
  }
  const auto [heading, label] =
      std::ranges::mismatch(pairs.labels, labels, [](const auto& written, const auto& own) {
        return written == own || written == heading_for(own);
      });
  // Where the labels themselves look like R's, only they count, or a table in another order would
  // pass.
  if (label != labels.end() &&
      (!only_count(pairs.labels) ||
       (pairs.labels[0] == "V1" && std::ranges::count(labels, "V1") > 0))) {
    stream.fail(fmt::format("{} stands where the graph's order of vertices has {}",
                            excerpt(*heading), excerpt(*label)));
  }
  pairs.labels.assign(labels.begin(), labels.end());
  return pairs;
}

Graph read_distances(const Source& source, const Graph& graph, std::optional<WeightType> type) {
  if (type && is_integer(*type)) type.reset();  // The distances may need a wider one.
  Graph pairs = read_pairs(source, graph.labels, type);
  const int places = graph.weights.places;
  const bool has_units = is_integer(pairs.weights.type()) && pairs.weights.places == places;
  if (!is_integer(graph.weights.type()) || has_units) return pairs;
  const Source beside(source.path, HostBudget{source.memory_limit, pairs.bytes()}.left());
  if (auto units = round_to_units(pairs.weights, places, graph.vertices(), {beside, std::nullopt}))
    pairs.weights = std::move(*units);
  return pairs;
}

Graph read_predecessors(const Source& source, std::span<const std::string> labels) {
  Graph pairs = read_pairs(source, labels, WeightType::i32);
  if (pairs.weights.places != 0) {
    throw InputError(
        fmt::format("{}: holds fractions, but a predecessor is a whole number", source.name()));
  }
  constexpr Vertex kSciPyNoVertex = -9999;
  std::ranges::replace(std::get<std::vector<Vertex>>(pairs.weights.values), kSciPyNoVertex,
                       kNoVertex);
  return pairs;
}

}  // namespace pivotry::io
