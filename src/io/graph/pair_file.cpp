#include "pivotry/io/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "io/graph/formats.hpp"
#include "io/matrix/npy_array.hpp"
#include "io/stream/output_file.hpp"
#include "io/text/format_signs.hpp"
#include "pivotry/error.hpp"
#include "pivotry/system.hpp"

namespace pivotry::io {
namespace {

template <Weight T>
using RealFor = std::conditional_t<std::is_integral_v<T>, double, T>;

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

// A job that would fill the disk should not find that out at its end.
void require_room_on_disk(const std::string& path, double bytes) {
  if (is_written_in_place(path) || !to_lower(path).ends_with(".npy")) return;
  std::error_code unknown;
  const auto disk = std::filesystem::space(target_of(path).parent_path() / ".", unknown);
  if (unknown || disk.capacity == 0 || bytes <= static_cast<double>(disk.available)) return;
  throw OutputError(fmt::format("{}: the answer takes {}, but the disk has {} free",
                                printable(path), format_bytes(bytes),
                                format_bytes(static_cast<double>(disk.available))));
}

// A line at a time, so that converting takes no second matrix.
template <class Stored, class T>
void write_npy_as(OutputFile& file, const std::string& path, const PairMatrix& matrix) {
  const MatrixView<const T> view = matrix.view<T>();
  if (matrix.first_row == 0) {
    if (view.rows() < matrix.rows()) {
      require_room_on_disk(path, static_cast<double>(matrix.rows()) *
                                     static_cast<double>(matrix.columns() * sizeof(Stored)));
    }
    const std::string type =
        fmt::format("{}{}", std::is_integral_v<Stored> ? 'i' : 'f', sizeof(Stored));
    file.write(format_npy_header(
        {type, /*is_byte_swapped=*/false, view.layout(), {matrix.rows(), matrix.columns()}}));
  }
  std::vector<Stored> line(view.columns());
  const T* value = view.data();
  for (Index done = 0; done < view.rows(); ++done) {
    for (Stored& stored : line)
      stored = paths::convert_weight<Stored>(*value++, matrix.values.places);
    file.write({reinterpret_cast<const char*>(line.data()), line.size() * sizeof(Stored)});
  }
}

// A label that neither a terminal nor a spreadsheet will act on. Quotes do not stop a formula, but
// an apostrophe does. Spreadsheets in East Asia also act on the full-width signs. A signed number
// is no formula, unless it has an exponent that they do not know.
std::string heading_for(const std::string& label) {
  const bool has_sign = label.find_first_of("=+-@") == 0 ||
                        is_one_of(label.substr(0, 3), {"\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"});
  const bool is_number = parse_decimal(label) && label.find_first_of("dD") == std::string::npos;
  return fmt::format("{}{}", has_sign && !is_number ? "'" : "", printable(label));
}

// Quotes guard against every separator, so that no program takes another for the real one.
std::string cell_for(const std::string& label) {
  const std::string heading = heading_for(label);
  const bool is_plain = heading.find_first_of(" ,;\"#%") == std::string::npos;
  return is_plain ? heading : fmt::format("\"{}\"", replaced(heading, "\"", "\"\""));
}

template <Weight T>
void write_matrix_market(OutputFile& file, const PairMatrix& matrix) {
  const MatrixView<const T> view = matrix.view<T>();
  if (view.rows() != matrix.rows()) throw UsageError("Matrix Market cannot be written in bands");
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n",
                         matrix.holds_vertices ? "integer" : "real"));
  for (Index i = 0; i < view.rows(); ++i)
    file.write(fmt::format("% row {}: {}\n", i + 1, printable(matrix.labels[matrix.source(i)])));
  for (Index j = 0; j < view.columns() && (matrix.sources || matrix.targets); ++j)
    file.write(fmt::format("% column {}: {}\n", j + 1, printable(matrix.labels[matrix.target(j)])));
  file.write(fmt::format("{} {}\n", view.rows(), view.columns()));
  file.write_lines(view.columns(), view.rows(), '\n', [&](std::string& text, Index j, Index i) {
    append_weight(text, view(i, j), matrix.values.places);
  });
}

template <Weight T>
void write_table(OutputFile& file, OutputFormat format, const PairMatrix& matrix) {
  const MatrixView<const T> view = matrix.view<T>();
  const auto heading = [&](std::string& text, Index /*line*/, Index j) {
    if (j > 0) text += cell_for(matrix.labels[matrix.target(j - 1)]);
    if (j == 0 && format == OutputFormat::spaces) text += "\"\"";
  };
  const auto cell = [&](std::string& text, Index i, Index j) {
    if (j > 0) return append_weight(text, view(i, j - 1), matrix.values.places);
    text += cell_for(matrix.labels[matrix.source(matrix.first_row + i)]);
  };
  if (matrix.first_row == 0) file.write_lines(1, view.columns() + 1, separator_of(format), heading);
  file.write_lines(view.rows(), view.columns() + 1, separator_of(format), cell);
}

template <Weight T>
void write_one(OutputFile& file, const std::string& path, const PairMatrix& matrix) {
  const OutputFormat format = output_format(path);
  if (format == OutputFormat::npy && matrix.holds_vertices) {
    write_npy_as<Vertex, Vertex>(file, path, matrix);
  } else if (format == OutputFormat::npy) {
    write_npy_as<RealFor<T>, T>(file, path, matrix);
  } else if (format == OutputFormat::matrix_market) {
    write_matrix_market<T>(file, matrix);
  } else {
    write_table<T>(file, format, matrix);
  }
}

// The exact decimals that an answer from elsewhere stands for, as whole numbers of the unit
// 10^−places. Each distance must be such a number, or the nearest float to one, or so near one that
// a rounded sum for each vertex explains the difference and could not explain a whole unit.
template <Weight T>
std::optional<Weights> round_to_units(const Graph& pairs, const std::vector<T>& distances,
                                      int places, WeightList list) {
  using Real = RealFor<T>;
  const int own_places = pairs.weights.places;
  const double scale = std::pow(10.0, places);
  // Below this many units, a Real tells each from the next. Scaling takes up to three of its bits.
  const double resolved =
      std::ldexp(1.0, std::numeric_limits<Real>::digits - (places == 0 ? 0 : 3));
  // How many units rounding can move a distance.
  const double drift = static_cast<double>(pairs.vertices()) *
                       std::numeric_limits<Real>::epsilon() *
                       (largest_magnitude(pairs.weights) / std::pow(10.0, own_places)) * scale;
  const auto units_of = [&](T distance) -> std::optional<std::int64_t> {
    if constexpr (std::is_integral_v<T>) {
      if (own_places <= places) return scale_up(distance, places - own_places);
    }
    const auto real = paths::convert_weight<Real>(distance, own_places);
    const double scaled = real * scale;
    if (!(std::abs(scaled) < resolved)) return std::nullopt;
    const std::int64_t units = std::llrint(scaled);
    const bool is_near = drift < 0.5 && std::abs(scaled - static_cast<double>(units)) <= drift;
    return is_near || round_decimal<Real>(units, places) == real ? std::optional(units)
                                                                 : std::nullopt;
  };

  list.reserve(distances.size());
  for (const T distance : distances) {
    if (distance == kNoPath<T>) {
      list.append_no_edge();
    } else if (const auto units = units_of(distance);
               !units || !list.append(Decimal{*units}).empty()) {
      return std::nullopt;
    }
  }
  Weights result = list.take();
  result.places = places;
  return is_integer(result.type()) ? std::optional(std::move(result)) : std::nullopt;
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

}  // namespace

PairWriter::PairWriter() = default;
PairWriter::~PairWriter() = default;

void PairWriter::append(const PairFiles& bands) {
  for (std::size_t k = 0; k < bands.size(); ++k) {
    const auto& [path, matrix] = bands[k];
    if (k == files_.size()) files_.push_back(std::make_unique<OutputFile>(path));
    std::visit([&]<class T>(const std::vector<T>&) { write_one<T>(*files_[k], path, matrix); },
               matrix.values.values);
    const auto rows =
        static_cast<Index>(matrix.values.size()) / std::max<Index>(matrix.columns(), 1);
    if (matrix.columns() == 0 || matrix.first_row + rows == matrix.rows()) files_[k]->finish();
  }
}

void PairWriter::commit() {
  for (const auto& file : files_) file->commit();
}

void write_pairs(const PairFiles& files) {
  PairWriter writer;
  writer.append(files);
  writer.commit();
}

Graph read_pairs(const Source& source, std::span<const std::string> labels,
                 std::optional<WeightType> type) {
  InputStream stream(source);
  Graph pairs = read_any_format(stream, {type});
  if (pairs.vertices() != std::ssize(labels)) {
    stream.fail("the matrix is {0} by {0}, but the graph has {1}", pairs.vertices(),
                count_of(std::ssize(labels), "vertex", "vertices"));
  }
  const auto [heading, label] =
      std::ranges::mismatch(pairs.labels, labels, [](const auto& written, const auto& own) {
        return written == own || written == heading_for(own);
      });
  // Where the labels themselves look like R's, only they count, or a table in another order would
  // pass.
  if (label != labels.end() &&
      (!are_default_labels(pairs.labels) ||
       (pairs.labels[0] == "V1" && std::ranges::count(labels, "V1") > 0))) {
    stream.fail("{} stands where the graph's order of vertices has {}", excerpt(*heading),
                excerpt(*label));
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
  const auto round = [&](const auto& all) {
    return round_to_units(pairs, all, places, {beside, {}});
  };
  if (auto units = std::visit(round, pairs.weights.values)) pairs.weights = std::move(*units);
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
