// Any batched call, on any type, as plain data. One test then serves every call and type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <vector>

#include "batched/oracle.hpp"
#include "pivotry/context.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/status.hpp"

namespace pivotry::test {

enum class Function : std::uint8_t { det, slogdet, inv, solve, cholesky };

struct Call {
  Function function;
  NumberType type;
  bool check = false;
  Layout input = Layout::row_major;
  Layout output = Layout::row_major;
  /// For inv and cholesky.
  bool in_place = false;
  /// With the check: whether to ask for rcond and the residual, and to keep singular answers.
  bool figures = true;
  bool keep_singular = false;
  InverseSide side = InverseSide::left;

  [[nodiscard]] bool is_determinant() const { return function <= Function::slogdet; }
};

std::ostream& operator<<(std::ostream& stream, const Call& call);

/// Only solve reads `b`.
struct Problem {
  ExactMatrix a;
  ExactMatrix b = {};
};

/// What a call wrote for one matrix. Whatever it has no array for is zero.
struct Answer {
  Status status = Status::ok;
  /// Row-major. A determinant or a phase is a 1 by 1 matrix.
  ExactMatrix x = {};
  double log_abs = 0;
  double rcond = 0;
  double residual = 0;

  [[nodiscard]] Exact value() const { return x.entries.at(0); }
  /// False if either holds a NaN.
  friend bool operator==(const Answer& left, const Answer& right);
};

/// The arrays of a call, in host memory.
class Batch {
 public:
  enum Role : std::uint8_t { kA, kX, kLogAbs, kStatus, kRcond, kResidual, kRoles };
  /// Fills the outputs at first. As any type it is finite and no plausible answer.
  static constexpr std::byte kPoison{0x4b};

  /// Empty if the call has no use for it.
  struct Array {
    std::size_t entry_bytes = 0;
    std::size_t item_bytes = 0;
    std::vector<std::byte> bytes;
  };
  using Pointers = std::array<std::byte*, kRoles>;

  /// Item i is problems[i mod their number]. They all have one shape.
  Batch(const Call& call, const std::vector<Problem>& problems, Index count);

  /// Makes the call, and expects items that repeat a problem to repeat its answer's bits.
  void run(Context& context);
  /// Makes the call on other arrays, which hold `count` items like these.
  void run_on(Context& context, const Pointers& pointers, Index count, Memory memory) const;

  [[nodiscard]] Answer answer(Index item) const;
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] const Array& array(int role) const { return arrays_.at(role); }

 private:
  template <class T>
  void fill(const std::vector<Problem>& problems);
  template <class T>
  void run_as(Context& context, const Pointers& pointers, Index count, Memory memory) const;
  [[nodiscard]] Role output() const { return call_.in_place ? kA : kX; }

  Call call_;
  Index count_;
  Index period_;
  Index order_;
  Index output_rows_;
  Index output_columns_;
  std::array<Array, kRoles> arrays_;
};

}  // namespace pivotry::test
