// Inverts a symmetric matrix over GF(2) on as many columns as its rank allows, by the sweep
// operator with 1 × 1 and 2 × 2 pivots.
//
// Goodnight, "A tutorial on the SWEEP operator", 1979.
#pragma once

#include "gf2/words.hpp"

namespace pivotry::gf2 {

/// Replaces the symmetric `t` by the inverse of a largest invertible principal submatrix, and zero
/// elsewhere. Sets the bits of its columns in `chosen`, and returns how many they are.
///
/// It is Gauss-Jordan in place with symmetric pivots. Each column j not yet chosen is a pivot if
/// t[j][j] = 1. Otherwise it forms the pivot [0 1; 1 t[k][k]] with the first later k not yet chosen
/// that has t[j][k] = 1, and with no such k it is left out. The GPU makes the same choices.
Index sweep(Words t, Word* chosen);

}  // namespace pivotry::gf2
