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

std::string format_walk(std::span<const Vertex> vertices, std::span<const std::string> labels) {
  std::string text;
  for (const Vertex vertex : vertices) {
    text += (text.empty() ? "" : " -> ") + io::printable(labels[vertex]);
  }
  return text;
}

}  // namespace

json::List labels_of(std::span<const Vertex> vertices, std::span<const std::string> labels) {
  json::List list;
  for (const Vertex vertex : vertices) list.emplace_back(labels[vertex]);
  return list;
}

// Floats add with spare bits and line by line, so that n² terms round like 2n and cost the result
// no digit.
template <class T>
void Totals::add_lines(std::span<const T> distances, Index width) {
  using Sum = std::conditional_t<std::is_integral_v<T>, Int128, long double>;
  Sum sum = 0;
  T most = 0;
  Index reachable = 0;
  for (Index first = 0; first < std::ssize(distances); first += width) {
    Sum of_line = 0;
    for (const T distance : distances.subspan(first, width)) {
      if (distance == kNoPath<T>) continue;
      of_line += distance;
      ++reachable;
      most = std::max(most, distance);
    }
    sum += of_line;
  }
  reachable_ += reachable;
  if constexpr (std::is_integral_v<T>) {
    units_ += sum;
    most_units_ = std::max<std::int64_t>(most_units_, most);
  } else {
    sum_ += sum;
    most_ = std::max<double>(most_, most);
  }
}

void Totals::add(const io::PairMatrix& band) {
  const WeightType type = band.values.type();
  std::visit([&](const auto& values) { add_lines(std::span(values), band.columns()); },
             band.values.values);
  if (is_integer(type)) places_ = band.values.places;
  if (!is_integer(type)) real_type_ = type;
  has_long_integers_ |= type == WeightType::i64 && largest_magnitude(band.values) >= 0x1p53;

  if (band.first_row == 0) {
    std::vector<Index> times_a_target(band.labels.size(), 0);
    for (Index j = 0; j < band.columns(); ++j) ++times_a_target[band.target(j)];
    Index alike = 0;
    for (Index i = 0; i < band.rows(); ++i) alike += times_a_target[band.source(i)];
    pairs_ = band.rows() * band.columns() - alike;
    reachable_ -= alike;
  }
}

void Totals::report(Report& report) const {
  Length total = exact_length(units_, places_);
  Length longest = exact_length(most_units_, places_);
  if (real_type_) {
    total = length_of(static_cast<double>(sum_ + round_decimal<double>(units_, places_)), 0);
    const double most = std::max(most_, round_decimal<double>(most_units_, places_));
    longest =
        real_type_ == WeightType::f32 ? length_of(static_cast<float>(most), 0) : length_of(most, 0);
  }
  report.fields.insert(report.fields.end(), {{"reachable_pairs", reachable_},
                                             {"distance_sum", total.value},
                                             {"diameter", longest.value}});
  report.summary.insert(report.summary.end(),
                        {{"pairs", fmt::format("{} of {} reachable", reachable_, pairs_)},
                         {"sum", total.text},
                         {"diameter", longest.text}});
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
  for (Index j = 0; j < distances.columns(); ++j)
    rows.front().push_back(io::printable(distances.labels[distances.target(j)]));
  for (Index i = 0; i < distances.rows(); ++i)
    rows.push_back({io::printable(distances.labels[distances.source(i)])});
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
