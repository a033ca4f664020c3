#include "gf2/wiedemann/generator/field.hpp"

namespace pivotry::gf2::generator {
namespace {

Word multiply(Word a, Word b) {
  constexpr Word kModulusTail = 0b11011;
  Word sum = 0;
  while (b != 0) {
    const WideProduct product = carryless_product(a, b);
    sum ^= product.low;
    a = kModulusTail;
    b = product.high;
  }
  return sum;
}

// A matrix G with sum_of(rows, sum_of(G, y)) = y for every y that is a sum of rows.
BitSquare generalised_inverse(BitSquare rows) {
  BitSquare choices;
  for (int row = 0; row < kWordBits; ++row) choices[row] = Word{1} << row;
  for (int row = 0; row < kWordBits; ++row) {
    const Word pivot = rows[row] & (0 - rows[row]);
    for (int other = 0; other < kWordBits; ++other) {
      if (other == row || (rows[other] & pivot) == 0) continue;
      rows[other] ^= rows[row];
      choices[other] ^= choices[row];
    }
  }
  BitSquare inverse{};
  for (int row = 0; row < kWordBits; ++row) {
    if (rows[row] != 0) inverse[std::countr_zero(rows[row])] = choices[row];
  }
  return inverse;
}

BitSquare cantor_basis() {
  BitSquare images;  // of x² + x
  for (int bit = 0; bit < kWordBits; ++bit) {
    const Word x = Word{1} << bit;
    images[bit] = multiply(x, x) ^ x;
  }
  const BitSquare roots = generalised_inverse(images);
  BitSquare basis{1};
  for (int i = 1; i < kWordBits; ++i) basis[i] = sum_of(roots, basis[i - 1]);
  return basis;
}

FieldConstants make_constants() {
  const BitSquare basis = cantor_basis();
  BitSquare pack{1};
  for (unsigned j = 1; j < kWordBits; ++j)
    pack[j] = multiply(pack[j & (j - 1)], basis[kFirstOfFullDegree - std::countr_zero(j)]);
  transpose(pack);
  return {basis, pack, generalised_inverse(pack)};
}

}  // namespace

const FieldConstants& field_constants() {
  static const FieldConstants constants = make_constants();
  return constants;
}

}  // namespace pivotry::gf2::generator
