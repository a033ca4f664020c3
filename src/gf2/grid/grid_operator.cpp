#include "gf2/grid/grid_operator.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "core/pattern.hpp"
#include "gf2/matrix/prepared.hpp"

namespace pivotry::gf2 {
namespace {

using core::kNoIndex;
using core::Range;

// The positions that a row or a column of the grid holds, with each member's together. They are
// the rows or the columns of this process's block.
struct Panel {
  // `member_of` gives the member that holds a position, or −1 if none does.
  template <class MemberOf>
  Panel(Group& members, Index count, MemberOf member_of) : group(members), parts(members.size()) {
    std::vector<Index> sizes(parts.size());
    for (Index position = 0; position < count; ++position) {
      if (const int member = member_of(position); member >= 0) ++sizes[member];
    }
    for (std::size_t member = 0; member < parts.size(); ++member) {
      parts[member] = {size, size};
      size += sizes[member];
    }
    places.assign(count, kNoIndex);
    for (Index position = 0; position < count; ++position) {
      const int member = member_of(position);
      if (member >= 0) places[position] = static_cast<std::uint32_t>(parts[member].last++);
    }

    sent = parts;
    sent[group.rank()] = {};
    for (int member = 0; member < group.size(); ++member) {
      const Index first = inbox_size;
      if (member != group.rank()) inbox_size += own().size();
      received.push_back({first, inbox_size});
    }
  }

  [[nodiscard]] Range own() const { return {parts[group.rank()].first, parts[group.rank()].last}; }
  [[nodiscard]] bool is_shared() const { return group.size() > 1; }

  Group& group;
  Index size = 0;
  std::vector<Part> parts;
  std::vector<std::uint32_t> places;  // Of each position in the panel, or kNoIndex.
  // For a sum: the terms that others need, and where theirs arrive.
  std::vector<Part> sent;
  std::vector<Part> received;
  Index inbox_size = 0;
};

// The entries that lie in both panels, in their numbering.
class Block {
 public:
  Block(const SparsePattern& whole, const Panel& rows, const Panel& columns)
      : rows_(rows.size), columns_(columns.size), layout_(whole.layout) {
    const core::Lines lines = core::Lines::of(whole);
    const Panel& outer = layout_ == Layout::row_major ? rows : columns;
    const Panel& inner = layout_ == Layout::row_major ? columns : rows;
    const auto for_each_entry = [&](auto body) {
      core::for_each_part(lines.count, 4096, lines.entries(), [&](Range part) {
        for (Index line = part.first; line < part.last; ++line) {
          const Index place = outer.places[line];
          if (place == kNoIndex) continue;
          Index at = 0;
          for (const std::uint32_t index : lines[line]) {
            if (inner.places[index] != kNoIndex) body(place, at++, inner.places[index]);
          }
        }
      });
    };
    offsets_.resize(outer.size + 1);
    for_each_entry([&](Index line, Index, std::uint32_t) { ++offsets_[line + 1]; });
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    indices_.resize(offsets_.back());
    for_each_entry(
        [&](Index line, Index at, std::uint32_t index) { indices_[offsets_[line] + at] = index; });
  }

  [[nodiscard]] SparsePattern pattern() const {
    return {rows_, columns_, offsets_, indices_, layout_};
  }

 private:
  Index rows_;
  Index columns_;
  Layout layout_;
  std::vector<Index> offsets_;
  std::vector<std::uint32_t> indices_;
};

// Words in the back end's memory, and where MPI sees them: on the CPU, in the same place.
class Staged {
 public:
  Staged() = default;
  Staged(core::Backend& backend, Index words)
      : device_(backend, words), host_(backend.allocate_staging(words * sizeof(Word))) {}

  [[nodiscard]] Word* device() { return device_.data(); }
  [[nodiscard]] Word* host() { return host_ ? static_cast<Word*>(host_.get()) : device(); }

 private:
  core::Buffer<Word> device_;
  std::shared_ptr<void> host_;
};

class GridOperator final : public Operator {
 public:
  GridOperator(core::Backend& backend, const GridMember& self, const SparsePattern& pattern,
               Purpose purpose, const Tuning& tuning)
      : backend_(backend),
        received_bytes_(self.received_bytes),
        rows_(self.row, pattern.rows,
              [&, own = self.column.rank()](Index position) {
                const Cell holder = self.grid.holders[position];
                return holder.row == own ? int{holder.column} : -1;
              }),
        columns_(self.column, pattern.columns, [&, own = self.row.rank()](Index position) {
          const Cell holder = self.grid.holders[position];
          return holder.column == own ? int{holder.row} : -1;
        }) {
    Index gathered = std::max(columns_.size, rows_.inbox_size);
    Index terms = rows_.size;
    if (purpose.transposed_too) {
      gathered = std::max({gathered, rows_.size, columns_.inbox_size});
      terms = std::max(terms, columns_.size);
    }
    purpose.spare_bytes += sizeof(Word) * static_cast<double>((gathered + terms) * purpose.words);
    block_ = std::make_unique<Prepared>(backend, Block(pattern, rows_, columns_).pattern(), purpose,
                                        tuning);
    gathered_ = {backend, gathered * purpose.words};
    terms_ = {backend, terms * purpose.words};
  }

  [[nodiscard]] Index rows() const override { return std::ssize(rows_.places); }
  [[nodiscard]] Index columns() const override { return std::ssize(columns_.places); }

  void multiply(Steps& steps, ConstWords x, Words y) const override {
    block_->multiply(steps, gather(columns_, x), terms_for(rows_, y));
    sum_terms(rows_, y);
  }

  void multiply_transposed(Steps& steps, ConstWords x, Words y) const override {
    block_->multiply_transposed(steps, gather(rows_, x), terms_for(columns_, y));
    sum_terms(columns_, y);
  }

 private:
  ConstWords gather(const Panel& panel, ConstWords part) const {
    if (!panel.is_shared()) return part;
    const Index words = part.columns;
    copy(gathered_.host() + panel.own().first * words, part.data, panel.own().size() * words);
    panel.group.all_gather({gathered_.host(), panel.size, words}, panel.parts);
    count_received((panel.size - panel.own().size()) * words);
    copy(gathered_.device(), gathered_.host(), panel.size * words);
    return packed<const Word>(gathered_.device(), panel.size, words);
  }

  [[nodiscard]] Words terms_for(const Panel& panel, Words part) const {
    return panel.is_shared() ? packed(terms_.device(), panel.size, part.columns) : part;
  }

  // A reduce-scatter. MPI's own allocates and copies the whole panel at each call, and adds on one
  // thread. The gathered block has been used by now, so the others' terms arrive in its place.
  void sum_terms(const Panel& panel, Words part) const {
    if (!panel.is_shared()) return;
    const Index words = part.columns;
    copy(terms_.host(), terms_.device(), panel.size * words);
    Word* const inbox = gathered_.host();
    panel.group.all_to_all({terms_.host(), panel.size, words}, panel.sent,
                           {inbox, panel.inbox_size, words}, panel.received);
    count_received(panel.inbox_size * words);

    const Index size = panel.own().size() * words;
    const Word* const own = terms_.host() + panel.own().first * words;
    Word* const sum = backend_.device().is_cuda() ? inbox : part.data;
    core::for_each_part(size, 2048, size / 8, [&](Range tile) {
      for (Index at = tile.first; at < tile.last; ++at) sum[at] = inbox[at] ^ own[at];
      for (Index other = 1; other < panel.group.size() - 1; ++other) {
        const Word* const term = inbox + other * size;
        for (Index at = tile.first; at < tile.last; ++at) sum[at] ^= term[at];
      }
    });
    copy(part.data, sum, size);
  }

  void copy(Word* to, const Word* from, Index words) const {
    const std::size_t bytes = words * sizeof(Word);
    if (to != from) backend_.copy({to, bytes, from, bytes, bytes, 1});
  }

  void count_received(Index words) const { received_bytes_ += words * Index{sizeof(Word)}; }

  core::Backend& backend_;
  Index& received_bytes_;
  Panel rows_;
  Panel columns_;
  std::unique_ptr<Prepared> block_;
  mutable Staged gathered_;
  mutable Staged terms_;
};

}  // namespace

std::unique_ptr<Operator> make_grid_operator(core::Backend& backend, const GridMember& self,
                                             const SparsePattern& pattern, const Purpose& purpose,
                                             const Tuning& tuning) {
  return std::make_unique<GridOperator>(backend, self, pattern, purpose, tuning);
}

}  // namespace pivotry::gf2
