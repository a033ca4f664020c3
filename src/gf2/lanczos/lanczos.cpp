#include "gf2/lanczos/lanczos.hpp"

#include <algorithm>
#include <utility>

namespace pivotry::gf2 {
namespace {

constexpr Index kSquares = 5;

std::vector<Word> random_start(const Team& team, Index columns, Index words,
                               const RandomWords& random) {
  std::vector<Word> start = team.draw(random, columns, words);
  if (!team.is_leader()) return start;
  const Index weights = std::ssize(start);
  const Index bits = words * kWordBits;
  start.resize(weights + bits * words);
  for (Index bit = 0; bit < bits; ++bit) {
    start[weights + bit * words + bit / kWordBits] = Word{1} << bit % kWordBits;
  }
  return start;
}

Rows<const Word> as_factor(Words square) {
  return {square};
}

}  // namespace

LanczosState scatter(Team& team, LanczosState whole, Index columns, Index words) {
  const Index size = team.is_leader() ? columns * words : 0;
  for (std::vector<Word>* block : {&whole.v, &whole.p}) {
    const std::vector<Word> weights(block->begin() + size, block->end());
    block->resize(size);
    *block = team.scatter(std::move(*block), columns, words);
    block->insert(block->end(), weights.begin(), weights.end());
  }
  whole.tally = {team.announce(whole.tally.iterations), team.announce(whole.tally.dimension)};
  return whole;
}

Lanczos::Lanczos(core::Backend& backend, Team& team, std::span<const Operator* const> factors,
                 Index words, const RandomWords& random)
    : backend_(backend),
      team_(team),
      steps_(make_steps(backend)),
      factors_(factors.begin(), factors.end()),
      columns_(team.held(factors.front()->columns())),
      words_(words),
      p_(backend, (columns_ + weight_rows()) * words),
      mv_(backend, (columns_ + weight_rows()) * words),
      witness_(backend, columns_),
      squares_(backend, (kSquares * bits() + 2) * words),
      tally_(backend, std::vector<Tally>(1)) {
  for (const Operator* factor : factors) {
    stages_.emplace_back(backend, team.held(factor->rows()) * words);
  }
  const std::vector<Word> start = random_start(team, factors.front()->columns(), words, random);
  v_ = {backend, start};
  steps_->clear(p());

  // The witness needs the first iteration's choice.
  const Coefficients c = coefficients();
  const Words bv = apply(head(v_));
  find_inner(bv, bv, c.gram);
  steps_->choose(c);
  const Word chosen = download(packed(c.chosen, 1, 1)).front();
  std::vector<Word> first_chosen(columns_);
  for (Index row = 0; row < columns_; ++row) first_chosen[row] = start[row * words] & chosen;
  upload(first_chosen, mv_.data());
  apply(packed(mv_.data(), columns_, 1));
  apply_transposed(packed(witness_.data(), columns_, 1));
  tally_ = {backend, std::vector<Tally>(1)};
}

double Lanczos::bytes(Index rows, Index columns, Index words) {
  const Index bits = words * kWordBits;
  return sizeof(Word) *
         static_cast<double>((3 * (columns + bits) + rows + kSquares * bits) * words + columns);
}

void Lanczos::iterate() {
  const Coefficients c = coefficients();
  const Words bv = apply(head(v_));
  // T = (BV)ᵀ(BV) is known a product early, which hides the long chain of pivots in choose().
  backend_.overlap(
      [&] {
        find_inner(bv, bv, c.gram);
        steps_->choose(c);
      },
      [&] {
        apply_transposed(head(mv_));
        steps_->clear(tail(mv_));
        find_inner(head(mv_), head(mv_), c.square_gram);
      });
  steps_->find_factors(c);
  steps_->combine(whole(mv_), c.chosen, {v(), as_factor(c.v_factor)}, {p(), as_factor(c.p_factor)});
  steps_->combine(p(), c.unchosen, {v(), as_factor(c.inverse)}, {});
  std::swap(v_, mv_);
}

bool Lanczos::is_intact() {
  if (tally().iterations == 0) return true;
  const auto are_orthogonal = [&](ConstWords x, ConstWords y) {
    const Words product = packed(squares_.data(), x.columns * kWordBits, words_);
    find_inner(x, y, product);
    return std::ranges::all_of(download(product), [](Word word) { return word == 0; });
  };
  apply(head(v_));
  apply_transposed(head(mv_));
  return are_orthogonal(packed(witness_.data(), columns_, 1), head(v_)) &&
         are_orthogonal(head(p_), head(mv_));
}

LanczosState Lanczos::state() const {
  return {tally(), v_.to_host(), p_.to_host()};
}

void Lanczos::restore(const LanczosState& state) {
  tally_ = {backend_, std::span(&state.tally, 1)};
  upload(state.v, v_.data());
  upload(state.p, p_.data());
}

FinalBlock Lanczos::final_block(Index changes_of_variables) {
  const Words images = apply(head(v_));
  const ConstWords candidates =
      changes_of_variables == 0 ? head(v_) : stage(changes_of_variables - 1, words_);
  return {words_, team_.gather(download(candidates), factors_.front()->columns(), words_),
          team_.gather(download(images), factors_.back()->rows(), words_), download(tail(v_))};
}

Words Lanczos::whole(const core::Buffer<Word>& block) const {
  return packed(block.data(), columns_ + weight_rows(), words_);
}

Words Lanczos::head(const core::Buffer<Word>& block) const {
  return packed(block.data(), columns_, words_);
}

Words Lanczos::tail(const core::Buffer<Word>& block) const {
  return packed(block.data() + columns_ * words_, weight_rows(), words_);
}

Words Lanczos::stage(Index factor, Index words) const {
  return packed(stages_[factor].data(), team_.held(factors_[factor]->rows()), words);
}

Coefficients Lanczos::coefficients() const {
  const auto square = [&](Index at) {
    return packed(squares_.data() + at * bits() * words_, bits(), words_);
  };
  Word* const masks = square(kSquares).data;
  return {square(0), square(1), square(2),      square(3),
          square(4), masks,     masks + words_, tally_.data()};
}

Words Lanczos::apply(ConstWords x) {
  const Index last = std::ssize(factors_) - 1;
  for (Index at = 0; at <= last; ++at) {
    factors_[at]->multiply(*steps_, at == 0 ? x : stage(at - 1, x.columns), stage(at, x.columns));
  }
  return stage(last, x.columns);
}

void Lanczos::apply_transposed(Words y) {
  for (Index at = std::ssize(factors_) - 1; at >= 0; --at) {
    factors_[at]->multiply_transposed(*steps_, stage(at, y.columns),
                                      at == 0 ? y : stage(at - 1, y.columns));
  }
}

void Lanczos::find_inner(ConstWords x, ConstWords y, Words product) {
  steps_->clear(product);
  steps_->add_inner(x, y, {product});
  if (team_.is_alone()) return;
  std::vector<Word> sum = download(product);
  team_.sum(sum);
  upload(sum, product.data);
}

void Lanczos::upload(std::span<const Word> from, Word* to) {
  backend_.copy({to, from.size_bytes(), from.data(), from.size_bytes(), from.size_bytes(), 1});
}

std::vector<Word> Lanczos::download(ConstWords block) const {
  std::vector<Word> words(block.rows * block.columns);
  const std::size_t bytes = words.size() * sizeof(Word);
  backend_.copy({words.data(), bytes, block.data, bytes, bytes, 1});
  return words;
}

}  // namespace pivotry::gf2
