// The file readers, and the writer of models. Paths and names cross as bytes, since none need be
// UTF-8.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <string>
#include <variant>
#include <vector>

#include "arrays.hpp"
#include "bindings.hpp"
#include "lp_fields.hpp"
#include "pivotry/error.hpp"
#include "pivotry/io.hpp"
#include "unlocked.hpp"

namespace pivotry::python {
namespace {

nb::list list_of(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(nb::bytes(text.data(), text.size()));
  return list;
}

template <class T>
std::optional<T> keyword(const nb::dict& keywords, const char* name) {
  return keywords.contains(name) ? nb::cast<std::optional<T>>(keywords[name]) : std::nullopt;
}

// Runs Python's signal handlers, though seldom, since taking the GIL from a busy thread costs 5 ms.
auto signal_poller() {
  return [last = std::chrono::steady_clock::now()]() mutable {
    if (Unlocked::must_stop()) throw Cancelled();
    const auto now = std::chrono::steady_clock::now();
    if (now - last < std::chrono::milliseconds(50)) return;
    last = now;
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
}

template <class Reader>
auto read_unlocked(const nb::bytes& path, const nb::dict& keywords, Reader reader) {
  io::Source source(string_of(path));
  source.format = keyword<std::string>(keywords, "format").value_or("");
  source.encoding = keyword<std::string>(keywords, "encoding").value_or("");
  if (const auto text = keyword<std::string>(keywords, "delimiter")) source.set_delimiter(*text);
  if (const auto text = keyword<std::string>(keywords, "decimal")) source.set_decimal(*text);
  if (const auto text = keyword<std::string>(keywords, "comment")) source.set_comments(*text);
  source.has_header = keyword<bool>(keywords, "header");
  source.has_row_labels = keyword<bool>(keywords, "row_labels");
  source.poll = signal_poller();
  const Unlocked unlocked;
  return reader(source);
}

// Returns the entries, their shape, and whether they are column-major.
nb::tuple describe(io::AnyMatrix& any) {
  const std::vector<Index> shape = io::MatrixShape(any).axes;
  return std::visit(
      [&](auto& matrix) {
        return nb::make_tuple(to_numpy(std::move(matrix.entries)), shape,
                              matrix.layout == Layout::column_major);
      },
      any);
}

io::AnyMatrix read_dense(const nb::bytes& path, const nb::dict& keywords,
                         const io::ReadOptions& options) {
  return read_unlocked(path, keywords,
                       [&](const io::Source& source) { return io::read_matrix(source, options); });
}

nb::tuple read_matrix(const nb::bytes& path, const nb::dict& keywords) {
  io::AnyMatrix matrix = read_dense(path, keywords, {.batches = io::Batches::allowed});
  return describe(matrix);
}

nb::tuple read_system(const nb::bytes& a_path, const nb::bytes& b_path, const nb::dict& keywords) {
  io::AnyMatrix a =
      read_dense(a_path, keywords, {.batches = io::Batches::allowed, .is_square = true});
  io::AnyMatrix b =
      read_dense(b_path, keywords,
                 io::right_hand_sides_for(a, keyword<bool>(keywords, "ignore_labels") == true));
  return nb::make_tuple(describe(a), describe(b));
}

// Returns the labels, and the edges' tails, heads and weights.
nb::tuple read_graph(const nb::bytes& path, const nb::dict& keywords) {
  io::GraphOptions options{.weight_column = keyword<std::string>(keywords, "weight_column"),
                           .is_undirected = keyword<bool>(keywords, "undirected"),
                           .keeps_na = keyword<bool>(keywords, "keep_na") == true};
  if (const auto text = keyword<std::string>(keywords, "columns")) options.set_columns(*text);
  if (const auto text = keyword<std::string>(keywords, "zeros")) options.set_zeros(*text);
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<double> weights;
  const Graph graph = read_unlocked(path, keywords, [&](const io::Source& source) {
    Graph read = io::read_graph(source, options);
    for (const Edge<double>& edge : edges_of<double>(read)) {
      tails.push_back(edge.from);
      heads.push_back(edge.to);
      weights.push_back(edge.weight);
    }
    return read;
  });
  return nb::make_tuple(list_of(graph.labels), to_numpy(std::move(tails)),
                        to_numpy(std::move(heads)), to_numpy(std::move(weights)));
}

// Returns the pattern, and the values or None over GF(2).
nb::tuple read_sparse(const nb::bytes& path, const nb::dict& keywords) {
  const auto dtype =
      keyword<bool>(keywords, "gf2") == true ? std::nullopt : std::optional(io::Dtype::f64);
  io::SparseMatrix matrix = read_unlocked(
      path, keywords, [&](const io::Source& source) { return io::read_sparse(source, dtype); });
  auto* const values = std::get_if<std::vector<double>>(&matrix.values);
  return nb::make_tuple(
      nb::make_tuple(matrix.rows, matrix.columns, to_numpy(std::move(matrix.offsets)),
                     to_numpy(std::move(matrix.indices)), matrix.layout == Layout::column_major),
      values != nullptr ? to_numpy(std::move(*values)) : nb::none());
}

nb::dict read_lp(const nb::bytes& path, const nb::dict& keywords) {
  io::LpOptions options{.relax = keyword<bool>(keywords, "relax") == true};
  if (const auto maximize = keyword<bool>(keywords, "maximize"))
    options.sense = *maximize ? lp::Sense::maximize : lp::Sense::minimize;
  for (const io::Convention& convention : io::kConventions) {
    options.*convention.choice =
        keyword<std::string>(keywords, std::string(convention.option).c_str()).value_or("");
  }
  io::LinearProgram program = read_unlocked(path, keywords, [&](const io::Source& source) {
    return io::read_linear_program(source, options);
  });
  nb::dict fields;
  fields["pattern"] =
      nb::make_tuple(program.rows(), program.columns(), to_numpy(std::move(program.offsets)),
                     to_numpy(std::move(program.indices)), program.layout == Layout::column_major);
  fields["values"] = to_numpy(std::move(program.values));
  fields["costs"] = to_numpy(std::move(program.costs));
  fields["row_lower"] = to_numpy(std::move(program.row_lower));
  fields["row_upper"] = to_numpy(std::move(program.row_upper));
  fields["column_lower"] = to_numpy(std::move(program.column_lower));
  fields["column_upper"] = to_numpy(std::move(program.column_upper));
  fields["maximize"] = program.sense == lp::Sense::maximize;
  fields["constant"] = program.constant;
  fields["row_names"] = list_of(program.row_names);
  fields["column_names"] = list_of(program.column_names);
  return fields;
}

// Returns the warnings.
nb::list write_lp(const nb::bytes& path, const nb::dict& fields, const nb::dict& names) {
  const auto texts_of = [&](const char* key) {
    std::vector<std::string> texts;
    for (const nb::handle name : names[key]) texts.push_back(string_of(nb::cast<nb::bytes>(name)));
    return texts;
  };
  const BorrowedModel model(fields);
  const std::string file = string_of(path);
  const std::vector<std::string> rows = texts_of("row_names");
  const std::vector<std::string> columns = texts_of("column_names");
  const auto write = [&] {
    const Unlocked unlocked;
    return io::write_lp(file, model.get(), {.rows = rows, .columns = columns});
  };
  return list_of(write());
}

}  // namespace

void bind_readers(nb::module_& module) {
  module.def("read_matrix", read_matrix);
  module.def("read_system", read_system);
  module.def("read_graph", read_graph);
  module.def("read_sparse", read_sparse);
  module.def("read_lp", read_lp);
  module.def("write_lp", write_lp);
}

}  // namespace pivotry::python
