#include "paths_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "pivotry/io/text.hpp"

namespace pivotry::cli {
namespace {

// A length for people, with every digit, and as near as a JSON number can come.
struct Length {
  std::string text;
  json::Value value;
};

Length exact_length(Int128 units, int places) {
  Length length;
  io::append_decimal(length.text, units, places);
  if (places == 0 && units == static_cast<std::int64_t>(units)) {
    length.value = static_cast<std::int64_t>(units);
  } else {
    length.value = round_decimal<double>(units, places);
  }
  return length;
}

template <class T>
Length length_of(T length, int places) {
  if constexpr (std::is_floating_point_v<T>) {
    return {format_exactly(length), static_cast<double>(length)};
  } else {
    return exact_length(length, places);
  }
}

template <class T>
void report_typed_totals(std::span<const T> distances, int places, Index n, Report& report) {
  // Integers add exactly. Floats add with spare bits and line by line, so that n² terms round like
  // 2n and cost the result no digit.
  using Sum = std::conditional_t<std::is_integral_v<T>, Int128, long double>;
  Sum sum = 0;
  Index pairs = -n;
  T diameter = 0;
  for (Index line = 0; line < n; ++line) {
    Sum of_line = 0;
    for (const T distance : distances.subspan(line * n, n)) {
      if (distance == kNoPath<T>) continue;
      of_line += distance;
      ++pairs;
      diameter = std::max(diameter, distance);
    }
    sum += of_line;
  }
  using Shown = std::conditional_t<std::is_integral_v<T>, Int128, double>;
  const Length total = length_of(static_cast<Shown>(sum), places);
  const Length longest = length_of(diameter, places);
  report.fields.insert(
      report.fields.end(),
      {{"reachable_pairs", pairs}, {"distance_sum", total.value}, {"diameter", longest.value}});
  report.summary.insert(report.summary.end(),
                        {{"pairs", fmt::format("{} of {} reachable", pairs, n * (n - 1))},
                         {"sum", total.text},
                         {"diameter", longest.text}});
}

json::List labels_of(std::span<const Vertex> vertices, std::span<const std::string> labels) {
  json::List list;
  for (const Vertex vertex : vertices) list.emplace_back(labels[vertex]);
  return list;
}

std::string format_walk(std::span<const Vertex> vertices, std::span<const std::string> labels) {
  std::string text;
  for (const Vertex vertex : vertices) {
    text += (text.empty() ? "" : " -> ") + io::printable(labels[vertex]);
  }
  return text;
}

}  // namespace

void report_totals(const Weights& distances, Index vertices, Report& report) {
  std::visit(
      [&](const auto& values) {
        report_typed_totals(std::span(values), distances.places, vertices, report);
      },
      distances.values);
}

void report_route(const GraphPaths& answer, std::span<const std::string> labels, Vertex from,
                  Vertex to, Report& report) {
  const Index n = std::ssize(labels);
  const auto& predecessors = std::get<std::vector<Vertex>>(answer.predecessors.values);
  const Index rows = std::ssize(predecessors) / n;
  const std::vector<Vertex> path = route({predecessors.data(), rows, n, answer.layout}, from, to);
  if (path.empty()) {
    report.fields.insert(report.fields.end(), {{"path", nullptr}, {"distance", nullptr}});
    report.answer = fmt::format("no route from {} to {}\n", io::printable(labels[from]),
                                io::printable(labels[to]));
    return;
  }
  const Length length = std::visit(
      [&]<class T>(const std::vector<T>& values) {
        const MatrixView<const T> distances(values.data(), rows, n, answer.layout);
        return length_of(distances(rows == 1 ? 0 : from, to), answer.distances.places);
      },
      answer.distances.values);
  report.fields.insert(report.fields.end(),
                       {{"path", labels_of(path, labels)}, {"distance", length.value}});
  report.answer = fmt::format("{}\ndistance {}\n", format_walk(path, labels), length.text);
}

void report_negative_cycle(const std::string& name, std::span<const std::string> labels,
                           std::span<const Vertex> cycle, Report& report) {
  report.fields.push_back({"cycle", labels_of(cycle, labels)});
  report.no_answer("negative_cycle",
                   fmt::format("{} has a negative cycle: {}", name, format_walk(cycle, labels)));
}

std::string format_distances(const io::PairMatrix& distances) {
  std::vector<std::vector<std::string>> rows = {{""}};
  for (const std::string& label : distances.labels) {
    rows.front().push_back(io::printable(label));
    rows.push_back({io::printable(label)});
  }
  std::visit(
      [&]<class T>(const std::vector<T>&) {
        const MatrixView<const T> view = distances.view<T>();
        for (Index i = 0; i < view.rows(); ++i) {
          for (Index j = 0; j < view.columns(); ++j) {
            const T distance = view(i, j);
            rows[i + 1].push_back(distance == kNoPath<T> ? "inf"
                                  : std::is_integral_v<T>
                                      ? length_of(distance, distances.values.places).text
                                      : fmt::format("{:.6g}", static_cast<double>(distance)));
          }
        }
      },
      distances.values.values);
  return format_table(rows);
}

std::string describe_wrong_pair(const PathCheck& check, std::span<const std::string> labels) {
  return fmt::format("from {} to {}", io::excerpt(labels[check.from]),
                     io::excerpt(labels[check.to]));
}

}  // namespace pivotry::cli
