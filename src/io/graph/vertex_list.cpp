// Lists of a graph's vertices, by their labels. docs/files.md states the rules.
#include <algorithm>
#include <numeric>
#include <optional>

#include "io/text/cells.hpp"
#include "io/text/name_table.hpp"
#include "pivotry/io/graph.hpp"

namespace pivotry::io {
namespace {

class VertexListReader {
 public:
  VertexListReader(const Source& source, std::span<const std::string> labels, std::string_view role)
      : stream_(source), labels_(labels), role_(role) {
    for (const std::string& label : labels) {
      if (numbers_.add(label)) vertices_.push_back(static_cast<Vertex>(&label - labels.data()));
    }
  }

  std::vector<Vertex> read() {
    read_lines();
    skip_titles();
    const auto is_label = [&](const Row& row) { return find(row.cells[0]).has_value(); };
    if (std::ranges::none_of(rows_, is_label)) split_rows();
    const auto is_wide = [](const Row& row) { return row.cells.size() > 1; };
    const bool is_one_line = rows_.size() == 1 && has_header() != true;
    const bool is_table = !is_one_line && std::ranges::any_of(rows_, is_wide);
    const std::size_t column = is_table ? named_column() : 0;
    if (!rows_.empty() && (is_table || starts_with_header())) {
      stream_.note("header", "line " + std::to_string(rows_.front().line));
      rows_.erase(rows_.begin());
    }
    if (rows_.empty()) scanner_.fail_at(0, "it lists no vertex");

    std::vector<Vertex> chosen;
    for (const Row& row : rows_) {
      if (column >= row.cells.size()) scanner_.fail_at(row.line, "the vertex is missing");
      for (const std::string& cell :
           std::span(row.cells).subspan(column, is_table ? 1 : row.cells.size()))
        chosen.push_back(vertex_of(cell, row.line));
    }
    stream_.note(std::string(role_), std::to_string(chosen.size()));
    return chosen;
  }

 private:
  // The cells keep their quotes.
  struct Row {
    Index line;
    Names cells;
  };

  [[nodiscard]] std::optional<bool> has_header() const { return stream_.source().has_header; }

  // NumPy and pandas write an id as 7.0 when its column holds floats.
  [[nodiscard]] std::optional<Vertex> find(std::string_view cell) const {
    const std::string text = text_of_cell(cell);
    Index number = numbers_.find(text);
    if (number == NameTable::kAbsent && text.find('.') != std::string::npos) {
      const std::optional<Decimal> id = parse_decimal(text);
      if (id && id->places == 0) number = numbers_.find(std::to_string(id->units));
    }
    return number == NameTable::kAbsent ? std::nullopt : std::optional(vertices_[number]);
  }

  [[nodiscard]] Vertex vertex_of(std::string_view cell, Index line) const {
    if (const std::optional<Vertex> vertex = find(cell)) return *vertex;
    const std::string text = text_of_cell(cell);
    if (text.empty()) scanner_.fail_at(line, "the vertex is missing");
    const bool may_be_header =
        !has_header() && rows_.size() > 1 && line == first_line_ && kind_of(cell) == CellKind::word;
    scanner_.fail_at(
        line, "the graph has no vertex {}{}{}", excerpt(text),
        labels_.empty() ? ""
                        : fmt::format("; its first is {} and its last {}", excerpt(labels_.front()),
                                      excerpt(labels_.back())),
        may_be_header ? fmt::format("; if it is a header, give --{}-header", role_) : "");
  }

  // Where labels start as comments do, such a line may be a mistyped one.
  [[nodiscard]] bool is_remark(std::string_view line) const {
    const auto starts_alike = [&](const std::string& label) { return label.starts_with(line[0]); };
    return is_comment(line) && (line.find(' ') == 1 || std::ranges::none_of(labels_, starts_alike));
  }

  void read_lines() {
    double bytes = 0;
    double checked_bytes = 1 << 20;
    while (scanner_.next_line()) {
      const std::string_view line = trim(scanner_.line());
      const bool is_blank = line.find_first_not_of(",;\t ") == std::string_view::npos;
      if (!find(line) && (is_blank || is_remark(line) || unquote(line).starts_with("sep=")))
        continue;
      rows_.push_back({scanner_.line_number(), {std::string(line)}});
      // A first tab marks an empty corner.
      if (scanner_.line().starts_with('\t') && rows_.size() == 1) has_corner_ = true;
      bytes += static_cast<double>(2 * (line.size() + sizeof(Row)));
      if (bytes > checked_bytes) stream_.require_room(checked_bytes = 2 * bytes);
    }
  }

  // They stand above a header that names the column, and hold no vertex.
  void skip_titles() {
    Fields fields;
    const auto has_cell = [&](const Row& row, auto test) {
      return std::ranges::any_of(std::string_view("\t;,"), [&](char mark) {
        split_fields(row.cells[0], mark, fields);
        return std::ranges::any_of(fields, test);
      });
    };
    const auto is_vertex = [&](std::string_view cell) { return find(cell).has_value(); };
    const auto is_heading = [&](std::string_view cell) { return names_vertices(cell); };
    const auto first = std::ranges::find_if(rows_, [&](const Row& row) {
      return has_cell(row, is_vertex) || has_cell(row, is_heading);
    });
    if (first != rows_.end() && !has_cell(*first, is_vertex) && has_header() != false)
      rows_.erase(rows_.begin(), first);
    first_line_ = rows_.empty() ? 0 : rows_.front().line;
  }

  void split_rows() {
    if (rows_.empty()) return;
    const std::string last = rows_.back().cells[0];
    const std::string_view marks = "\t;,";
    const auto* const mark =
        std::ranges::find_if(marks, [&](char c) { return last.find(c) < last.size(); });
    Fields fields;
    for (Row& row : rows_) {
      const std::string line = std::move(row.cells[0]);
      split_fields(line, mark != marks.end() ? *mark : kBlanks, fields);
      while (fields.size() > 1 && unquote(fields.back()).empty()) fields.pop_back();
      row.cells.assign(fields.begin(), fields.end());
    }
  }

  [[nodiscard]] bool names_role(std::string_view cell) const {
    const std::string heading = to_lower(text_of_cell(cell));
    if (heading == role_ || heading + 's' == role_) return true;
    return role_ == "sources" ? is_one_of(heading, {"from", "origin", "src", "start"})
                              : is_one_of(heading, {"to", "destination", "dest", "dst", "end"});
  }

  [[nodiscard]] bool names_vertices(std::string_view cell) const {
    return names_role(cell) || is_one_of(to_lower(text_of_cell(cell)),
                                         {"id", "ids", "label", "labels", "name", "names", "node",
                                          "nodes", "node_id", "vertex", "vertices"});
  }

  [[nodiscard]] bool starts_with_header() const {
    if (has_header()) return *has_header();
    const std::string& first = rows_.front().cells[0];
    if (rows_.size() == 1) return false;
    if (find(first)) {
      if (!names_vertices(first)) return false;
      scanner_.fail_at(first_line_,
                       "{0} could be a vertex or a header; give --{1}-header or --{1}-no-header",
                       excerpt(first), role_);
    }
    const auto is_number = [](const std::string& label) {
      return kind_of(label) == CellKind::number;
    };
    // R and pandas give a column without a name one of these.
    const bool is_unnamed = is_one_of(text_of_cell(first), {"x", "V1", "0"}) &&
                            kind_of(rows_[1].cells[0]) == CellKind::word;
    return names_vertices(first) || is_unnamed ||
           (kind_of(first) == CellKind::word && std::ranges::all_of(labels_, is_number));
  }

  [[nodiscard]] std::size_t named_column() {
    Names header = rows_.front().cells;
    if (has_corner_ || header.size() + 1 == rows_.back().cells.size())
      header.insert(header.begin(), "");
    const auto columns_where = [&](auto test) {
      std::vector<std::size_t> columns(header.size());
      std::iota(columns.begin(), columns.end(), 0);
      std::erase_if(columns, [&](std::size_t column) { return !test(column); });
      return columns;
    };
    const auto vertices_in = [&](std::size_t column) {
      return std::ranges::count_if(std::span(rows_).subspan(1), [&](const Row& row) {
        return column < row.cells.size() && find(row.cells[column]);
      });
    };
    // pandas and R number the rows in a first column without a name.
    const bool is_numbered = unquote(header[0]).empty();
    std::vector<std::size_t> found = columns_where([&](auto at) { return names_role(header[at]); });
    if (found.empty()) {
      found =
          columns_where([&](auto at) { return names_vertices(header[at]) && vertices_in(at) > 0; });
      if (found.empty() && is_numbered && header.size() == 2) found = {1};
      // An id may only number the rows, beside the column that is meant.
      const auto rivals = columns_where([&](std::size_t at) {
        return !found.empty() && at != found[0] && (at > 0 || !is_numbered) &&
               vertices_in(at) + 1 == std::ssize(rows_);
      });
      found.insert(found.end(), rivals.begin(), rivals.end());
    }
    if (found.size() > 1) {
      scanner_.fail_at(first_line_, "both {} and {} could hold the {}; head only one of them {}",
                       excerpt(header[found[0]]), excerpt(header[found[1]]), role_, excerpt(role_));
    }
    if (found.empty() || has_header() == false) {
      scanner_.fail_at(first_line_,
                       "no line is a vertex of the graph, and no column of vertices is headed {}; "
                       "give one label on each line",
                       excerpt(role_));
    }
    stream_.note("column", text_of_cell(header[found[0]]));
    return found[0];
  }

  InputStream stream_;
  TextScanner scanner_{stream_};
  std::span<const std::string> labels_;
  std::string_view role_;
  NameTable numbers_;
  std::vector<Vertex> vertices_;
  std::vector<Row> rows_;
  Index first_line_ = 0;
  bool has_corner_ = false;
};

}  // namespace

std::vector<Vertex> read_vertices(const Source& source, std::span<const std::string> labels,
                                  std::string_view role) {
  return VertexListReader(source, labels, role).read();
}

}  // namespace pivotry::io
