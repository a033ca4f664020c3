#include "batched/batch.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <tuple>

#include "pivotry/batched.hpp"

namespace pivotry::test {
namespace {

template <class Body>
auto with_scalar(const NumberType& type, Body body) {
  if (!type.is_complex) return type.is_single ? body(float{}) : body(double{});
  return type.is_single ? body(std::complex<float>{}) : body(std::complex<double>{});
}

template <class T>
Batch::Array poisoned(Index count, Index entries = 1) {
  const std::size_t item_bytes = entries * sizeof(T);
  return {sizeof(T), item_bytes, std::vector(count * item_bytes, Batch::kPoison)};
}

// Writes `matrix` to the items first, first + period, and so on.
template <class T>
void store(const ExactMatrix& matrix, Layout layout, Index first, Index period,
           Batch::Array& array) {
  const Matrix<T> entries = generate<T>(matrix.rows, matrix.columns, layout, [&](Index i, Index j) {
    return narrow<T>(matrix.view()(i, j));
  });
  const std::size_t size = array.item_bytes;
  for (std::size_t at = first * size; at < array.bytes.size(); at += period * size) {
    std::memcpy(&array.bytes[at], entries.entries.data(), size);
  }
}

template <class T>
const T* item_of(const Batch::Array& array, Index item) {
  return reinterpret_cast<const T*>(array.bytes.data() + item * array.item_bytes);
}

template <class T>
std::span<T> span_of(std::byte* data, Index count) {
  return {reinterpret_cast<T*>(data), static_cast<std::size_t>(data == nullptr ? 0 : count)};
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Call& call) {
  constexpr std::array kNames = {"det", "slogdet", "inv", "solve", "cholesky"};
  const auto name = [](Layout layout) { return layout == Layout::row_major ? "rows" : "columns"; };
  return stream << kNames.at(static_cast<int>(call.function)) << ' ' << call.type.name
                << (call.check ? ", checked, " : ", unchecked, ") << name(call.input) << " to "
                << name(call.output) << (call.in_place ? ", in place" : "");
}

bool operator==(const Answer& left, const Answer& right) {
  const auto fields = [](const Answer& answer) {
    return std::tie(answer.status, answer.x.entries, answer.log_abs, answer.rcond, answer.residual);
  };
  return fields(left) == fields(right);
}

Batch::Batch(const Call& call, const std::vector<Problem>& problems, Index count)
    : call_(call),
      count_(count),
      period_(std::ssize(problems)),
      order_(problems.at(0).a.rows),
      output_rows_(call.is_determinant() ? 1 : order_),
      output_columns_(call.function == Function::solve ? problems[0].b.columns : output_rows_) {
  with_scalar(call.type, [&]<class T>(T /*type*/) { fill<T>(problems); });
  arrays_[kStatus] = poisoned<Status>(count);
  if (call.function == Function::slogdet) arrays_[kLogAbs] = poisoned<double>(count);
  if (call.check && call.figures) arrays_[kRcond] = arrays_[kResidual] = poisoned<double>(count);
}

template <class T>
void Batch::fill(const std::vector<Problem>& problems) {
  arrays_[kA] = poisoned<T>(count_, order_ * order_);
  if (!call_.in_place) arrays_[kX] = poisoned<T>(count_, output_rows_ * output_columns_);
  for (Index i = 0; i < period_; ++i) {
    store<T>(problems[i].a, call_.input, i, period_, arrays_[kA]);
    if (call_.function != Function::solve) continue;
    store<T>(problems[i].b, call_.output, i, period_, arrays_[kX]);
  }
}

void Batch::run(Context& context) {
  Pointers pointers{};
  std::ranges::transform(arrays_, pointers.begin(),
                         [](Array& array) { return array.bytes.data(); });
  const std::vector<std::byte> input = arrays_[kA].bytes;
  run_on(context, pointers, count_, Memory::host);
  EXPECT_TRUE(call_.in_place || input == arrays_[kA].bytes) << "the input was changed";
  for (int role = 0; role < kRoles; ++role) {
    const std::vector<std::byte>& bytes = arrays_[role].bytes;
    const std::size_t shift = period_ * arrays_[role].item_bytes;
    if (shift >= bytes.size() ||
        std::memcmp(&bytes[shift], bytes.data(), bytes.size() - shift) == 0)
      continue;
    const auto repeats = std::span(bytes).subspan(shift);
    const auto at = &*std::ranges::mismatch(repeats, bytes).in1 - bytes.data();
    ADD_FAILURE() << "in array " << role << ", item " << at / arrays_[role].item_bytes
                  << " differs from the same problem " << period_ << " items earlier";
  }
}

void Batch::run_on(Context& context, const Pointers& pointers, Index count, Memory memory) const {
  with_scalar(call_.type,
              [&]<class T>(T /*type*/) { run_as<T>(context, pointers, count, memory); });
}

template <class T>
void Batch::run_as(Context& context, const Pointers& pointers, Index count, Memory memory) const {
  const BatchView<const T> a(reinterpret_cast<T*>(pointers[kA]), count, order_, order_, call_.input,
                             memory);
  const BatchView<T> x(reinterpret_cast<T*>(pointers[output()]), count, output_rows_,
                       output_columns_, call_.output, memory);
  const std::span<T> values = span_of<T>(pointers[kX], count);
  const batched::Findings findings{.status = span_of<Status>(pointers[kStatus], count),
                                   .rcond = span_of<double>(pointers[kRcond], count),
                                   .residual = span_of<double>(pointers[kResidual], count)};
  const batched::Options options{
      .check = call_.check, .keep_singular = call_.keep_singular, .side = call_.side};
  switch (call_.function) {
    case Function::det:
      return batched::det(context, a, values, findings, options);
    case Function::slogdet:
      return batched::slogdet(context, a, values, span_of<double>(pointers[kLogAbs], count),
                              findings, options);
    case Function::inv:
      return batched::inv(context, a, x, findings, options);
    case Function::solve:
      return batched::solve(context, a, x, findings, options);
    case Function::cholesky:
      return batched::cholesky(context, a, x, findings.status);
  }
}

Answer Batch::answer(Index item) const {
  const auto number = [&](Role role) {
    return arrays_[role].bytes.empty() ? 0 : *item_of<double>(arrays_[role], item);
  };
  const auto widen = [&]<class T>(T /*type*/) {
    const MatrixView<const T> x(item_of<T>(arrays_[output()], item), output_rows_, output_columns_,
                                call_.output);
    return generate<Exact>(output_rows_, output_columns_, Layout::row_major, x);
  };
  return {.status = *item_of<Status>(arrays_[kStatus], item),
          .x = with_scalar(call_.type, widen),
          .log_abs = number(kLogAbs),
          .rcond = number(kRcond),
          .residual = number(kResidual)};
}

}  // namespace pivotry::test
