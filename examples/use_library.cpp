// Inverts a matrix, solves a system and finds a determinant. To build it in your own project:
//
//   find_package(pivotry REQUIRED)
//   target_link_libraries(your_program PRIVATE pivotry::pivotry)
#include <iostream>
#include <pivotry/pivotry.hpp>
#include <vector>

namespace {

// What the mathematics finds comes back as a status. Misuse and failures are exceptions.
bool succeeded(const pivotry::DenseResult& result) {
  if (result.status != pivotry::Status::ok) std::cerr << to_string(result.status) << '\n';
  return result.status == pivotry::Status::ok;
}

}  // namespace

int main() try {
  pivotry::Context context;  // The GPU if there is one. Keep it for many calls.
  std::cout << "device: " << to_string(context.device()) << '\n';

  std::vector<double> entries = {0, 2, 1, 1, 1, 0, 2, 0, 1};
  const pivotry::MatrixView a(entries.data(), 3, 3);  // Borrowed, and row by row.

  const auto determinant = pivotry::det(context, a);
  if (!succeeded(determinant)) return 1;
  std::cout << "determinant: " << determinant.value << '\n';

  // To solve A x = b, use solve: it is faster and more accurate than multiplying by the inverse.
  std::vector<double> b = {7, 3, 5};
  if (!succeeded(pivotry::solve(context, a, pivotry::MatrixView(b.data(), 3, 1)))) return 1;
  std::cout << "solution: " << b[0] << ' ' << b[1] << ' ' << b[2] << '\n';

  const auto inverse = pivotry::invert(context, a);  // In place, and checked.
  if (!succeeded(inverse)) return 1;
  std::cout << "inverse, with rcond " << inverse.rcond << ":\n";
  for (pivotry::Index row = 0; row < a.rows(); ++row) {
    std::cout << a(row, 0) << ' ' << a(row, 1) << ' ' << a(row, 2) << '\n';
  }
  return 0;
} catch (const pivotry::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
