#include "gf2/matrix/slices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/parallel.hpp"

namespace pivotry::gf2 {
namespace {

constexpr Index kSectorWords = 8;  // Slices start on 32 bytes, the unit of a GPU's loads.

struct Piece {
  Index first;  // Among the chunk's kept indices.
  std::uint32_t line;
  std::uint32_t kind;  // Orders by window, and then by falling length.
};

// The slices of some lines, with positions in `data` of their own.
struct Chunk {
  std::vector<std::uint32_t> data;
  std::vector<Slice> slices;
  std::vector<Index> window_starts;
};

// Its vectors are scratch, kept from chunk to chunk.
class ChunkBuilder {
 public:
  ChunkBuilder(const core::Lines& lines, const Marks& left_out, const Slicing& slicing,
               Index windows)
      : lines_(lines), left_out_(left_out), slicing_(slicing), windows_(windows) {}

  Chunk build(core::Range range) {
    kept_.resize(lines_.offsets[range.last] - lines_.offsets[range.first]);
    pieces_.clear();
    Index end = 0;
    for (Index line = range.first; line < range.last; ++line) {
      if (!left_out_.lines.empty() && left_out_.lines[line] != 0) continue;
      const Index start = end;
      end = keep(line, start);
      cut(line, {start, end});
    }
    return interleave(sort_by_kind());
  }

 private:
  // Copies a line's indices to `at`, in the order of their windows, and returns their end.
  Index keep(Index line, Index at) {
    std::uint32_t* const first = kept_.data() + at;
    std::uint32_t* last = first;
    for (const std::uint32_t index : lines_[line]) {
      *last = index;
      last += left_out_.indices.empty() || left_out_.indices[index] == 0 ? 1 : 0;
    }
    if (windows_ > 1 && !std::is_sorted(first, last)) std::sort(first, last);
    return last - kept_.data();
  }

  void cut(Index line, core::Range entries) {
    while (!entries.empty()) {
      const Index window = windows_ == 1 ? 0 : kept_[entries.first] / slicing_.window;
      const Index bound = (window + 1) * slicing_.window;
      const std::uint32_t* const first = kept_.data() + entries.first;
      const Index length =
          std::partition_point(first, first + entries.head(slicing_.longest).size(),
                               [bound](std::uint32_t index) { return index < bound; }) -
          first;
      pieces_.push_back({entries.first, static_cast<std::uint32_t>(line),
                         static_cast<std::uint32_t>((window + 1) * slicing_.longest - length)});
      entries.first += length;
    }
  }

  // Fills sorted_, and returns where each kind ends in it.
  std::vector<Index> sort_by_kind() {
    std::vector<Index> next(windows_ * slicing_.longest);
    for (const Piece& piece : pieces_) ++next[piece.kind];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), Index{0});
    sorted_.resize(pieces_.size());
    for (const Piece& piece : pieces_) sorted_[next[piece.kind]++] = piece;
    return next;
  }

  [[nodiscard]] Chunk interleave(const std::vector<Index>& kind_ends) const {
    Chunk chunk;
    Index words = 0;
    Index placed = 0;
    for (Index kind = 0; kind < std::ssize(kind_ends); ++kind) {
      const Index length = slicing_.longest - kind % slicing_.longest;
      if (length == slicing_.longest) chunk.window_starts.push_back(std::ssize(chunk.slices));
      while (placed < kind_ends[kind]) {
        const Index height = std::min<Index>(slicing_.height, kind_ends[kind] - placed);
        chunk.slices.emplace_back(words, height, length);
        words += core::round_up(height * (length + 1), kSectorWords);
        placed += height;
      }
    }
    chunk.window_starts.push_back(std::ssize(chunk.slices));

    chunk.data.resize(words);
    const Piece* piece = sorted_.data();
    for (const Slice& slice : chunk.slices) {
      const Index height = slice.height();
      const Index length = slice.length();
      for (Index place = 0; place < height; ++place, ++piece) {
        std::uint32_t* const to = chunk.data.data() + slice.first() + place;
        to[0] = piece->line;
        for (Index step = 0; step < length; ++step) {
          to[(step + 1) * height] = kept_[piece->first + step];
        }
      }
    }
    return chunk;
  }

  const core::Lines& lines_;
  const Marks& left_out_;
  const Slicing& slicing_;
  Index windows_;
  std::vector<std::uint32_t> kept_;
  std::vector<Piece> pieces_;
  std::vector<Piece> sorted_;
};

std::vector<core::Range> chunk_ranges(const core::Lines& lines, const Slicing& slicing) {
  std::vector<core::Range> ranges;
  for (Index first = 0; first < lines.count; first = ranges.back().last) {
    const Index* const most = lines.offsets + std::min(lines.count, first + slicing.chunk_lines);
    const Index* const last = std::lower_bound(lines.offsets + first + 1, most,
                                               lines.offsets[first] + slicing.chunk_entries);
    ranges.push_back({first, last - lines.offsets});
  }
  return ranges;
}

std::vector<Chunk> build_chunks(const core::Lines& lines, const Marks& left_out,
                                const Slicing& slicing, Index windows) {
  const std::vector<core::Range> ranges = chunk_ranges(lines, slicing);
  std::vector<Chunk> chunks(ranges.size());
  core::FirstFailure failure;
#pragma omp parallel if (ranges.size() > 1)
  {
    std::optional<ChunkBuilder> builder;
#pragma omp for schedule(dynamic)
    for (Index at = 0; at < std::ssize(ranges); ++at) {
      failure.guard([&] {
        if (!builder) builder.emplace(lines, left_out, slicing, windows);
        chunks[at] = builder->build(ranges[at]);
      });
    }
  }
  failure.rethrow();
  return chunks;
}

}  // namespace

double slices_bytes(const core::Lines& lines, Index entries, const Slicing& slicing) {
  if (entries == 0) return 0;
  // A piece for each line in each window that it meets, or else for each `longest` entries.
  const auto indices = static_cast<double>(entries);
  const double cells = static_cast<double>(lines.count) *
                       static_cast<double>(core::divide_up(lines.bound, slicing.window));
  const double pieces = std::max(-cells * std::expm1(-indices / cells), indices / slicing.longest);
  return sizeof(std::uint32_t) * (indices + pieces) + sizeof(Slice) * pieces / slicing.height;
}

Slices make_slices(core::Backend& backend, const core::Lines& lines, const Marks& left_out,
                   const Slicing& slicing) {
  const Index windows = core::divide_up(lines.bound, slicing.window);
  std::vector<Chunk> chunks = build_chunks(lines, left_out, slicing, windows);

  std::vector<Index> starts = {0};
  for (const Chunk& chunk : chunks) starts.push_back(starts.back() + std::ssize(chunk.data));
  Slices result{.slices = {}, .data = {backend, starts.back()}, .chunks = std::ssize(chunks)};
  for (Index at = 0; at < result.chunks; ++at) {
    const std::vector<std::uint32_t> data = std::move(chunks[at].data);
    const std::size_t bytes = data.size() * sizeof(std::uint32_t);
    backend.copy({result.data.data() + starts[at], bytes, data.data(), bytes, bytes, 1});
  }

  std::vector<Slice> slices;
  for (Index window = 0; window < windows; ++window) {
    for (Index at = 0; at < result.chunks; ++at) {
      const Chunk& chunk = chunks[at];
      for (Index i = chunk.window_starts[window]; i < chunk.window_starts[window + 1]; ++i) {
        const Slice& slice = chunk.slices[i];
        slices.emplace_back(starts[at] + slice.first(), slice.height(), slice.length());
      }
      result.groups.push_back(std::ssize(slices));
    }
  }
  result.slices = {backend, slices};
  return result;
}

}  // namespace pivotry::gf2
