#include "io/vertex_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/decimal.hpp"
#include "io/table_cells.hpp"
#include "io/text.hpp"

namespace pivotry::io {
namespace {

// As in "1 -> 2", "(1, 2)", "1: 2" and "1 2;", where a cell holds part of the line's syntax.
bool has_stray_punctuation(std::string_view cell) {
  if (cell == "->" || cell == "--" || cell == "=>") return true;
  const bool opens = cell.find_first_of("([{") == 0;
  const bool closes = cell.find_last_of(")]}:;") == cell.size() - 1;
  return opens != closes && value_of_digits(cell.substr(opens ? 1 : 0, cell.size() - 1)) >= 0;
}

}  // namespace

Vertex VertexNames::vertex_in(std::string_view cell) {
  const auto [entry, is_new] =
      vertex_of_.try_emplace(text_of_cell(scanner_, cell), static_cast<Vertex>(names_.size()));
  if (is_new && has_stray_punctuation(cell)) {
    scanner_.reject(
        cell, "has punctuation that is no part of an edge list; remove it, or quote the label");
  }
  if (is_new) names_.push_back({entry->first, scanner_.line_number()});
  ++names_[entry->second].uses;
  return entry->second;
}

Index VertexNames::uses(const std::string& label) const {
  const auto entry = vertex_of_.find(label);
  return entry == vertex_of_.end() ? 0 : names_[entry->second].uses;
}

std::vector<std::string> VertexNames::finish(std::vector<Arc>& arcs) const {
  std::vector<std::string> labels;
  std::vector<std::pair<std::int64_t, Vertex>> ids;
  for (const Name& name : names_) {
    const std::optional<Decimal> id = parse_decimal(name.label);
    if (id && id->places == 0) ids.emplace_back(id->units, static_cast<Vertex>(labels.size()));
    labels.push_back(name.label);
  }
  if (ids.size() != labels.size()) return labels;

  std::ranges::sort(ids);
  labels.clear();
  std::vector<Vertex> renumbered(ids.size());
  std::optional<std::int64_t> previous;
  for (const auto& [id, vertex] : ids) {
    const Name& name = names_[vertex];
    // NumPy and pandas write an id as 7.0 when its column holds floats.
    const bool has_point = name.label.find('.') != std::string::npos;
    const std::string label = has_point ? std::to_string(id) : name.label;
    if (std::exchange(previous, id) != id) labels.push_back(label);
    if (label != labels.back()) {
      scanner_.fail_at(name.first_line,
                       fmt::format("{} may or may not be the vertex {}; spell each id one way",
                                   excerpt(label), excerpt(labels.back())));
    }
    renumbered[vertex] = static_cast<Vertex>(labels.size() - 1);
  }
  for (Arc& arc : arcs) arc = {renumbered[arc.from], renumbered[arc.to]};
  return labels;
}

}  // namespace pivotry::io
