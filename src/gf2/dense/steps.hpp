// What dense elimination needs from a device.
#pragma once

#include <memory>

#include "core/dispatch.hpp"
#include "gf2/words.hpp"

namespace pivotry::gf2::dense {

/// The columns of a strip, which is also a panel of the elimination. A row of it is a cache line.
inline constexpr int kStripBits = 512;
inline constexpr int kStripWords = kStripBits / kWordBits;

/// A borrowed matrix in a back end's memory, cut into `count` strips. Both strides are in words.
struct Strips {
  Word* data = nullptr;
  Index rows = 0;
  Index count = 0;
  Index row_stride = kStripWords;
  Index strip_stride = 0;

  [[nodiscard]] PIVOTRY_HOST_DEVICE Word* at(Index row, Index strip = 0) const {
    return data + row * row_stride + strip * strip_stride;
  }
  [[nodiscard]] Strips operator()(core::Range row_range, core::Range strips) const {
    return {at(row_range.first, strips.first), row_range.size(), strips.size(), row_stride,
            strip_stride};
  }
  [[nodiscard]] bool empty() const { return rows <= 0 || count <= 0; }
};

/// A row to copy. One that comes from −1 is made zero.
struct Move {
  Index to = 0;
  Index from = -1;
};

/// Each step adds work to the back end, and does nothing for an empty result.
class Steps {
 public:
  virtual ~Steps() = default;

  /// Lays a matrix out in rows·count·kStripWords words, as suits the device.
  [[nodiscard]] virtual Strips arrange(Word* data, Index rows, Index count) const = 0;
  /// to = [left | right | 0], from the host. `to` is all that arrange() gave.
  virtual void load(Strips to, ConstWords left, ConstWords right) = 0;
  /// Copies part of an arranged matrix to the host, and waits.
  virtual void store(Words to, Strips from) = 0;

  /// Makes `count` moves, which are in the back end's memory, or without them copies the first
  /// `count` rows. No row is both read and written.
  virtual void move_rows(Strips to, Strips from, const Move* moves, Index count) = 0;
  /// y = x·factor, or y += x·factor if it `adds`. x is one strip, the factor has kStripBits rows,
  /// and y overlaps neither.
  virtual void multiply(Strips y, Strips x, Strips factor, bool adds) = 0;
};

[[nodiscard]] std::unique_ptr<Steps> make_cpu_steps();
[[nodiscard]] std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend);

}  // namespace pivotry::gf2::dense
