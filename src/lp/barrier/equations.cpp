#include "lp/barrier/equations.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"

namespace pivotry::lp::barrier {
namespace {

// Calls visit(row, weight's index, factor) for the terms of column k, from the diagonal down.
template <class Visit>
void for_each_term(const Lines& kept, const Lines& eliminated, int k, Visit visit) {
  visit(k, k, 1.0);
  if (kept.count() == 0) return;
  const auto unknowns = static_cast<int>(kept.count());
  const auto sign = static_cast<int>(kept.count() + eliminated.count());
  for (Index at = kept.offsets[k]; at < kept.offsets[k + 1]; ++at) {
    const int j = kept.indices[at];
    if (j < unknowns) {
      if (j > k) visit(j, sign, kept.values[at]);
      continue;
    }
    for (Index e = eliminated.offsets[j - unknowns]; e < eliminated.offsets[j - unknowns + 1];
         ++e) {
      if (const int i = eliminated.indices[e]; i >= k)
        visit(i, j, kept.values[at] * eliminated.values[e]);
    }
  }
}

// Calls body(k, rows, counts) with the ascending rows of each column's entries, and for each row
// the number of its terms.
template <class Body>
void for_each_column(const Lines& kept, const Lines& eliminated, int unknowns, Body body) {
  struct Scratch {
    std::vector<int> rows;
    std::vector<Index> counts;
  };
  std::vector<Scratch> scratch(omp_get_max_threads());
  core::for_each_part(unknowns, 128, kept.offsets.back(), [&](core::Range part) {
    auto& [rows, counts] = scratch[omp_get_thread_num() % scratch.size()];
    counts.resize(unknowns);
    for (auto k = static_cast<int>(part.first); k < part.last; ++k) {
      for_each_term(kept, eliminated, k, [&](int i, int, double) {
        if (counts[i]++ == 0) rows.push_back(i);
      });
      body(k, rows, counts);
      for (const int i : rows) counts[i] = 0;
      rows.clear();
    }
  });
}

}  // namespace

std::vector<int> variables_of_nodes(const Analysis& analysis, const Fronts& fronts) {
  const Index count = analysis.work.shape.rows + analysis.work.shape.columns;
  std::vector<int> variables;
  std::vector<bool> is_kept(count);
  for (const int vertex : fronts.vertices) {
    variables.push_back(analysis.variables[vertex]);
    is_kept[variables.back()] = true;
  }
  for (int variable = 0; variable < count; ++variable) {
    if (!is_kept[variable]) variables.push_back(variable);
  }
  return variables;
}

Lines couplings_of(const Couplings& couplings, std::span<const int> variables,
                   std::span<const int> nodes) {
  Lines lines;
  for (const int variable : variables)
    lines.offsets.push_back(lines.offsets.back() + std::ssize(couplings[variable]));
  lines.indices.resize(lines.offsets.back());
  lines.values.resize(lines.offsets.back());
  core::for_each_part(lines.count(), 1024, lines.offsets.back(), [&](core::Range part) {
    for (Index line = part.first; line < part.last; ++line) {
      Index from = couplings.offsets[variables[line]];
      for (Index to = lines.offsets[line]; to < lines.offsets[line + 1]; ++to, ++from) {
        lines.indices[to] = nodes[couplings.indices[from]];
        lines.values[to] = couplings.values[from];
      }
    }
  });
  return lines;
}

Lines assembly_of(const Lines& kept, const Lines& eliminated, const Fronts& fronts) {
  const auto unknowns = static_cast<int>(fronts.vertices.size());
  std::vector<Index> entries(unknowns + 1);
  std::vector<Index> terms(unknowns + 1);
  for_each_column(kept, eliminated, unknowns, [&](int k, const auto& rows, const auto& counts) {
    entries[k + 1] = std::ssize(rows);
    for (const int i : rows) terms[k + 1] += counts[i];
  });
  std::partial_sum(entries.begin(), entries.end(), entries.begin());
  std::partial_sum(terms.begin(), terms.end(), terms.begin());

  Lines lines{std::vector<Index>(entries.back() + 1), std::vector<int>(terms.back()),
              std::vector<double>(terms.back()), std::vector<Index>(entries.back())};
  for_each_column(kept, eliminated, unknowns, [&](int k, auto& rows, auto& cursors) {
    std::ranges::sort(rows);
    Index end = terms[k];
    for (Index entry = entries[k]; const int i : rows) {
      lines.targets[entry] = fronts.place_of(i, k);
      lines.offsets[++entry] = end += std::exchange(cursors[i], end);
    }
    for_each_term(kept, eliminated, k, [&](int i, int weight, double factor) {
      lines.indices[cursors[i]] = weight;
      lines.values[cursors[i]++] = factor;
    });
  });
  return lines;
}

}  // namespace pivotry::lp::barrier
