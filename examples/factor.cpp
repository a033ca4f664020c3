// Splits a number below 2⁶⁴ by the quadratic sieve:  factor [NUMBER]
//
// The sieve finds many x for which x² − n has only small prime factors. A null vector of their
// exponents mod 2 picks some whose product is a square, Y². With X the product of those x,
// X² ≡ Y² (mod n), and at least half the time gcd(X − Y, n) is a proper factor.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <pivotry/pivotry.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Number = std::uint64_t;
__extension__ using Wide = unsigned __int128;

// Far more than numbers of this size need, so that the matrix is large enough for block Lanczos.
constexpr Number kPrimeBound = 20'000;

// A prime that divides x² − n exactly when x is one of the roots, modulo the prime.
struct BasePrime {
  Number prime;
  std::vector<Number> roots;
};

// x² − n is the product of these primes of the base, which may repeat.
struct Relation {
  Number x;
  std::vector<std::uint32_t> primes;
};

std::vector<Number> small_primes() {
  std::vector<Number> primes;
  std::vector<bool> composite(kPrimeBound);
  for (Number p = 2; p < kPrimeBound; ++p) {
    if (composite[p]) continue;
    primes.push_back(p);
    for (Number multiple = p * p; multiple < kPrimeBound; multiple += p) composite[multiple] = true;
  }
  return primes;
}

Number ceiling_of_root(Number n) {
  auto root = static_cast<Number>(std::sqrt(static_cast<double>(n))) - 1;
  while (Wide{root} * root < n) ++root;
  return root;
}

std::vector<BasePrime> factor_base(Number n) {
  std::vector<BasePrime> base;
  for (const Number p : small_primes()) {
    const Number residue = n % p;
    Number root = 1;
    while (2 * root <= p && root * root % p != residue) ++root;
    if (2 * root < p) base.push_back({p, {root, p - root}});
    if (2 * root == p) base.push_back({p, {root}});
  }
  return base;
}

// Divides each prime out of x² − n wherever its roots say that it goes, for `count` values of x.
void sieve(Number n, const std::vector<BasePrime>& base, Number first, Number count,
           std::vector<Relation>& relations) {
  std::vector<Relation> candidates;
  std::vector<Number> rest;
  for (Number x = first; x < first + count; ++x) {
    candidates.push_back({x, {}});
    rest.push_back(static_cast<Number>(Wide{x} * x - n));
  }
  for (std::uint32_t index = 0; index < base.size(); ++index) {
    const Number p = base[index].prime;
    for (const Number root : base[index].roots) {
      for (Number at = (root + p - first % p) % p; at < count; at += p) {
        for (; rest[at] % p == 0; rest[at] /= p) candidates[at].primes.push_back(index);
      }
    }
  }
  for (Number at = 0; at < count; ++at) {
    if (rest[at] == 1) relations.push_back(candidates[at]);
  }
}

// The matrix has a row for each prime and a column for each relation. Repeated entries add up
// mod 2, so a relation's list of primes is its column as it stands.
pivotry::gf2::NullspaceResult find_dependencies(const std::vector<BasePrime>& base,
                                                const std::vector<Relation>& relations) {
  std::vector<pivotry::Index> offsets = {0};
  std::vector<std::uint32_t> indices;
  for (const Relation& relation : relations) {
    indices.insert(indices.end(), relation.primes.begin(), relation.primes.end());
    offsets.push_back(std::ssize(indices));
  }
  pivotry::Context context;  // The GPU if there is one.
  return pivotry::gf2::nullspace(context, {std::ssize(base), std::ssize(relations), offsets,
                                           indices, pivotry::Layout::column_major});
}

// gcd(X − Y, n), for the relations whose words have this bit set.
Number divisor_from(Number n, const std::vector<BasePrime>& base,
                    const std::vector<Relation>& relations,
                    const std::vector<pivotry::gf2::Word>& words, int bit) {
  Wide x = 1;
  Wide y = 1;
  std::vector<int> exponents(base.size());
  for (std::size_t at = 0; at < relations.size(); ++at) {
    if ((words[at] >> bit & 1) == 0) continue;
    x = x * relations[at].x % n;
    for (const std::uint32_t index : relations[at].primes) {
      if (++exponents[index] % 2 == 0) y = y * base[index].prime % n;
    }
  }
  return std::gcd(static_cast<Number>((x + n - y) % n), n);
}

// A proper divisor, or 1 if none was found.
Number split(Number n) {
  const Number root = ceiling_of_root(n);
  if (Wide{root} * root == n) return root;
  for (const Number p : small_primes()) {
    if (p >= root) return 1;
    if (n % p == 0) return p;
  }

  // With 64 more columns than rows, the kernel has at least 64 dimensions.
  constexpr Number kInterval = 4096;
  const std::vector<BasePrime> base = factor_base(n);
  std::vector<Relation> relations;
  for (Number first = root; relations.size() < base.size() + 64; first += kInterval) {
    sieve(n, base, first, kInterval, relations);
  }
  std::cout << relations.size() << " relations over " << base.size() << " primes\n";

  const pivotry::gf2::NullspaceResult found = find_dependencies(base, relations);
  if (found.status != pivotry::Status::ok)
    throw std::runtime_error(std::string(to_string(found.status)));
  std::cout << found.count << " dependencies after " << found.iterations
            << " iterations of block Lanczos\n";

  for (int bit = 0; bit < found.count; ++bit) {
    const Number divisor = divisor_from(n, base, relations, found.vectors, bit);
    if (divisor != 1 && divisor != n) return std::min(divisor, n / divisor);
  }
  return 1;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string text = argc > 1 ? argv[1] : "8539734250799242291";
  Number n = 0;
  const char* const end = text.data() + text.size();
  if (argc > 2 || std::from_chars(text.data(), end, n).ptr != end || n < 2) {
    std::cerr << "usage: factor [NUMBER], from 2 to 2^64 - 1\n";
    return 2;
  }

  const Number divisor = split(n);
  if (divisor == 1) {
    std::cerr << "no factor found: " << n << " is almost surely a prime or a power of one\n";
    return 1;
  }
  std::cout << n << " = " << divisor << " * " << n / divisor << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
