// The layout of the explicit inverse.
//
// If row i's logical is basic, column i of B⁻¹ is minus a unit vector, and is not stored. The other
// rows are active. There are as many of them as there are basic columns of A, and each has a slot:
// the column of the stored inverse that belongs to it. The slots in use have no gaps.
#pragma once

#include "core/host_device.hpp"
#include "lp/simplex/pivoting.hpp"

namespace pivotry::lp {

/// A multiple of the pivot row that is smaller than this is rounding noise, and is not subtracted.
inline constexpr double kNoise = 1e-14;

/// A permutation of the rows, with the active ones first.
struct Slots {
  int* row_at;
  int* slot_of;
  int active;
};

/// What an exchange does to the slots: at most one row becomes active and one inactive, and the
/// rows of two slots trade places.
class SlotChange {
 public:
  /// With braces, no change.
  SlotChange() = default;
  PIVOTRY_HOST_DEVICE SlotChange(const Slots& slots, const Swap& swap, int columns)
      : opens_(swap.leaving >= columns),
        closes_(swap.entering >= columns),
        target_(0),
        source_(0),
        arriving_(0),
        departing_(0) {
    if (!any()) return;
    target_ = closes_ ? slots.slot_of[swap.entering - columns] : slots.active;
    source_ = opens_ ? slots.slot_of[swap.leaving - columns] : slots.active - 1;
    arriving_ = slots.row_at[source_];
    departing_ = slots.row_at[target_];
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool any() const { return opens_ || closes_; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int growth() const { return int{opens_} - int{closes_}; }

  /// Finishes a row of the inverse from which `multiple` times the pivot row was subtracted, and
  /// returns what that adds to its squared norm. A slot that opens held −1 in the pivot row, and 0
  /// in every other.
  PIVOTRY_HOST_DEVICE double finish_row(double* row, double multiple) const {
    if (opens_) {
      row[target_] = multiple;
      return multiple * multiple;
    }
    if (closes_) {
      row[target_] = row[source_];
      row[source_] = 0;
    }
    return 0;
  }

  /// Keeps the active entries of a dense column of A in the order of the slots. `arriving` is the
  /// column's entry in the leaving logical's row, and is read only if there is one.
  PIVOTRY_HOST_DEVICE void update_copy(double* by_slot, const double* arriving) const {
    by_slot[target_] = opens_ ? *arriving : by_slot[source_];
  }

  /// The caller adds growth() to the count.
  PIVOTRY_HOST_DEVICE void permute(const Slots& slots) const {
    slots.row_at[target_] = arriving_;
    slots.row_at[source_] = departing_;
    slots.slot_of[arriving_] = target_;
    slots.slot_of[departing_] = source_;
  }

 private:
  bool opens_;
  bool closes_;
  int target_;
  int source_;
  int arriving_;
  int departing_;
};

/// In a dense model, pricing the basic columns serves only to measure the inverse's error, so each
/// iteration takes a sample of them.
PIVOTRY_HOST_DEVICE inline bool is_sampled(int column, int position) {
  return (column + position) % 16 == 0;
}

}  // namespace pivotry::lp
