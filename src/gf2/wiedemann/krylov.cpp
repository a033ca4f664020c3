#include "gf2/wiedemann/krylov.hpp"

#include <algorithm>
#include <utility>

namespace pivotry::gf2::wiedemann {

Krylov::Krylov(const Job& job, const Square& m, const Blocking& blocking, const RandomWords& random)
    : job_(job),
      m_(m),
      words_(blocking.words()),
      x_words_(blocking.m() / kWordBits + 1),
      next_(job.backend, m.held() * words_) {
  std::vector<Word> x = job.team.draw(random, job.pattern.columns, x_words_);
  for (Index at = 0; const Word word : m.transposed_times(random, x_words_)) {
    x[++at * x_words_ - 1] = word;
  }
  x_ = {job.backend, x};
}

double Krylov::bytes(Index held, const Blocking& blocking) {
  const Index x_words = blocking.m() / kWordBits + 1;
  return sizeof(Word) * static_cast<double>(held * (x_words + 2 * blocking.words()) +
                                            (kMostBatch + 1) * x_words * blocking.bits);
}

void Krylov::load(std::span<const Word> power) {
  power_ = {};
  power_ = {job_.backend, power};
}

std::optional<std::vector<Word>> Krylov::advance(Index count) {
  const Index size = checked_size();
  const core::Buffer<Word> products(job_.backend, (count + 1) * size);
  m_.steps().clear(packed(products.data(), (count + 1) * size, 1));
  for (Index at = 0; at <= count; ++at) {
    if (at > 0) {
      m_.multiply(power(), packed(next_.data(), m_.held(), words_));
      std::swap(power_, next_);
    }
    m_.steps().add_inner(packed(x_.data(), m_.held(), x_words_), power(),
                         {packed(products.data() + at * size, size / words_, words_)});
  }
  std::vector<Word> checked = products.to_host();
  job_.team.sum(checked);

  // The first 64 rows are c's, and the last 64 are d's. So one term's check precedes the next's.
  const Index check = kWordBits * words_;
  std::vector<Word> terms;
  for (auto term = checked.begin(); term != checked.end(); term += size) {
    if (term != checked.begin() && !std::equal(term - check, term, term)) return std::nullopt;
    terms.insert(terms.end(), term, term + size - check);
  }
  return terms;
}

}  // namespace pivotry::gf2::wiedemann
