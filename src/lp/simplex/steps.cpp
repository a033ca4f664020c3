#include "lp/simplex/steps.hpp"

#include "core/dispatch.hpp"
#include "lp/model/program.hpp"
#include "lp/simplex/basis_form.hpp"
#include "lp/simplex/sparse/steps.hpp"

namespace pivotry::lp {

std::unique_ptr<Steps> make_steps(Context& context, const Program& program, BasisForm form,
                                  const Tuning& tuning) {
  if (form == BasisForm::sparse) return std::make_unique<sparse::SparseSteps>(context, program);
  if (form == BasisForm::automatic &&
      first_form(program.shape(), context.device()) == BasisForm::sparse) {
    return make_adaptive_steps(context, program, tuning);
  }
  return core::dispatch(
      core::Backend::of(context), [&] { return make_cpu_steps(context, program); },
      [&](auto& gpu) { return make_cuda_steps(context, gpu, program, tuning); });
}

}  // namespace pivotry::lp
