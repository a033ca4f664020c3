// A sparse triangular matrix with a unit diagonal, which grows by bordering.
//
// Hall and McKinnon, "Hyper-sparsity in the revised simplex method and how to exploit it", 2005.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "lp/simplex/sparse/lines.hpp"
#include "lp/simplex/sparse/marked_vector.hpp"
#include "pivotry/view.hpp"

namespace pivotry::lp::sparse {

/// Each entry links an earlier slot with a later one. A solve takes the slots in turn, up or down,
/// and subtracts multiples of each nonzero from the slots that it is linked with further on.
///
/// The vector is in the order of the slots, so its marks are already a topological order of the
/// nonzeros, and a hypersparse solve needs no search of the graph.
class Triangle {
 public:
  /// Calls for_each_link(link) twice, where link(earlier, later, value) takes an entry.
  template <class ForEachLink>
  void assign(int size, int capacity, ForEachLink for_each_link) {
    size_ = assigned_size_ = size;
    border_work_ = 0;
    for (Side* side : {&up_, &down_}) {
      side->lines.reset(capacity);
      side->has_links.assign(words_for(capacity), 0);
    }
    for_each_link([&](int earlier, int later, double /*value*/) {
      up_.lines.expect(earlier);
      down_.lines.expect(later);
    });
    up_.lines.lay_out();
    down_.lines.lay_out();
    for_each_link([&](int earlier, int later, double value) {
      up_.lines.push_in_room(earlier, {later, value});
      down_.lines.push_in_room(later, {earlier, value});
    });
    for (Side* side : {&up_, &down_}) {
      for (int slot = 0; slot < size; ++slot) {
        side->has_links[slot / kWordBits] |= Word{side->lines.size(slot) > 0} << (slot % kWordBits);
      }
    }
  }

  /// Adds a last slot, with these links times `factor`.
  void border(std::span<const Entry> links, double factor) {
    const int slot = size_++;
    border_work_ += kWorkOfLink * std::ssize(links);
    work_ += kWorkOfLink * std::ssize(links);
    down_.lines.reserve(slot, static_cast<int>(links.size()));
    set_bit(down_.has_links.data(), slot);
    for (const auto [earlier, value] : links) {
      down_.lines.push_in_room(slot, {earlier, factor * value});
      up_.lines.push(earlier, {slot, factor * value});
      set_bit(up_.has_links.data(), earlier);
    }
  }

  /// The slot passes nothing on from now on. What it receives has no meaning.
  void retire(int slot) {
    clear_bit(up_.has_links.data(), slot);
    clear_bit(down_.has_links.data(), slot);
  }

  /// Entries no larger than `negligible` are not passed on.
  template <class T>
  void solve_up(MarkedVector<T>& x, double negligible) {
    Sweep<T> sweep{up_.lines, x, negligible};
    const int end = words_for(size_);
    for (int word = x.word_from(0, end); word < end; word = x.word_from(word + 1, end)) {
      sweep.template take<true>(word, up_.has_links[word], size_);
    }
    work_ += sweep.work;
  }

  template <class T>
  void solve_down(MarkedVector<T>& x, double negligible) {
    Sweep<T> sweep{down_.lines, x, negligible};
    int word = words_for(size_) - 1;
    for (; word >= 0 && word >= assigned_size_ / kWordBits; word = x.word_down_from(word - 1)) {
      sweep.template take<false>(word, down_.has_links[word], size_);
    }
    border_work_ += sweep.work;
    for (; word >= 0; word = x.word_down_from(word - 1)) {
      sweep.template take<false>(word, down_.has_links[word], size_);
    }
    work_ += sweep.work;
  }

  /// The links that solves have followed, and what the present borders have cost to make and in
  /// solve_down().
  [[nodiscard]] Index work() const { return work_; }
  [[nodiscard]] Index border_work() const { return border_work_; }
  [[nodiscard]] Index entries() const { return static_cast<Index>(down_.lines.used()); }

 private:
  /// To add one to a line that may have to move.
  static constexpr Index kWorkOfLink = 6;

  struct Side {
    Lines<PackedEntry> lines;
    std::vector<Word> has_links;
  };

  template <class T>
  struct Sweep {
    template <bool kUp>
    static int first_of(Word bits) {
      return kUp ? std::countr_zero(bits) : kWordBits - 1 - std::countl_zero(bits);
    }

    // Takes these slots of a word. Marking stops once it has cost more than a scan of the vector.
    template <bool kUp>
    [[gnu::always_inline]] void take(int word, Word slots, int size) {
      if (x.is_dense) {
        while (slots != 0) {
          const int bit = first_of<kUp>(slots);
          slots = kUp ? slots & (slots - 1) : slots ^ (Word{1} << bit);
          pass_on<false>(word * kWordBits + bit);
        }
        return;
      }
      if ((slots & x.marks[word]) == 0) return;
      do {
        const int bit = first_of<kUp>(slots & x.marks[word]);
        slots ^= Word{1} << bit;
        pass_on<true>(word * kWordBits + bit);
      } while ((slots & x.marks[word]) != 0);
      x.is_dense = 2 * work > size;
    }

    template <bool kMarks>
    [[gnu::always_inline]] void pass_on(int slot) {
      T* const values = x.values.data();
      const T value = values[slot];
      if (size_of(value) <= negligible) return;
      const std::span<const PackedEntry> links = lines[slot];
      work += std::ssize(links) + 2;
      for (const PackedEntry& link : links) {
        values[link.index] -= value * link.value;
        if constexpr (kMarks) x.mark(link.index);
      }
    }

    const Lines<PackedEntry>& lines;
    MarkedVector<T>& x;
    double negligible;
    Index work = 0;
  };

  /// Each slot's links with later slots, and with earlier ones.
  Side up_;
  Side down_;
  int size_ = 0;
  int assigned_size_ = 0;
  Index work_ = 0;
  Index border_work_ = 0;
};

}  // namespace pivotry::lp::sparse
