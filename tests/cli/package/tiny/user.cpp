#include <complex>
#include <iostream>
#include <pivotry/tiny.hpp>

int main() {
  const std::complex<double> a[2][2] = {{{0, 1}, 2}, {4, {0, 8}}};
  std::cout << "determinant: " << pivotry::tiny::determinant(a).real() << '\n';
}
