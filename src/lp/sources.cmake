# Double-double arithmetic needs each product rounded before it is added.
set(with_double_doubles
  lp/batch/cpu/solve.cpp
  lp/check/approximate.cpp
  lp/check/backward_error.cpp
  lp/check/figures.cpp
  lp/check/products.cpp
  lp/exact/certificates.cpp
  lp/exact/prover.cpp
  lp/exact/refined_basis.cpp
  lp/exact/zoom.cpp
  lp/explain/ranging.cpp
  lp/explain/refined_btran.cpp
  lp/explain/tableau_ranging.cpp
  lp/simplex/simplex.cpp)
pivotry_source_options(-ffp-contract=off ${with_double_doubles})
# These have no hot loop.
pivotry_source_options($<$<CONFIG:Release>:-O2> lp/check/backward_error.cpp lp/exact/big_factors.cpp
  lp/exact/boosting.cpp lp/exact/certificates.cpp lp/simplex/simplex.cpp lp/batch/batch.cpp
  lp/batch/singly.cpp lp/batch/validation.cpp lp/resolve/solver.cpp)

target_sources(pivotry_library PRIVATE
  ${with_double_doubles}
  lp/approach.cpp
  lp/barrier/analysis.cpp
  lp/barrier/barrier.cpp
  lp/barrier/cholesky/fronts.cpp
  lp/barrier/cholesky/schedule.cpp
  lp/barrier/cpu/factor.cpp
  lp/barrier/cpu/solve.cpp
  lp/barrier/cpu/steps.cpp
  lp/barrier/equations.cpp
  lp/barrier/face.cpp
  lp/barrier/newton.cpp
  lp/barrier/start.cpp
  lp/batch/batch.cpp
  lp/batch/singly.cpp
  lp/batch/validation.cpp
  lp/check/check.cpp
  lp/crossover/crash.cpp
  lp/crossover/crossover.cpp
  lp/exact/allowances.cpp
  lp/exact/big_factors.cpp
  lp/exact/boosting.cpp
  lp/explain/conflict.cpp
  lp/explain/subsystem.cpp
  lp/exact/modular_equations.cpp
  lp/exact/ties.cpp
  lp/first_order.cpp
  lp/interior.cpp
  lp/methods.cpp
  lp/model/columns.cpp
  lp/model/program.cpp
  lp/model/validated_model.cpp
  lp/pdhg/cpu/steps.cpp
  lp/pdhg/pdhg.cpp
  lp/pdhg/problem.cpp
  lp/presolve/columns.cpp
  lp/presolve/matrix.cpp
  lp/presolve/parallel.cpp
  lp/presolve/postsolve.cpp
  lp/presolve/presolve.cpp
  lp/presolve/problem.cpp
  lp/presolve/reduce.cpp
  lp/presolve/rows.cpp
  lp/resolve/editable_model.cpp
  lp/resolve/solver.cpp
  lp/rivalry.cpp
  lp/simplex/adaptive_steps.cpp
  lp/simplex/basis_form.cpp
  lp/simplex/cpu/kernels.cpp
  lp/simplex/cpu/steps.cpp
  lp/simplex/cpu/tableau.cpp
  lp/simplex/explicit_inverse.cpp
  lp/simplex/optimizer.cpp
  lp/simplex/perturbation.cpp
  lp/simplex/phases.cpp
  lp/simplex/repair.cpp
  lp/simplex/sparse/basis.cpp
  lp/simplex/sparse/dense_remainder.cpp
  lp/simplex/sparse/elimination.cpp
  lp/simplex/sparse/factors.cpp
  lp/simplex/sparse/markowitz.cpp
  lp/simplex/sparse/pivot_row.cpp
  lp/simplex/sparse/row_kernels.cpp
  lp/simplex/sparse/steps.cpp
  lp/simplex/steps.cpp
  lp/simplex/vertex.cpp
  lp/solve.cpp)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_library PRIVATE
    lp/barrier/cuda/factor.cu
    lp/barrier/cuda/solve.cu
    lp/barrier/cuda/steps.cu
    lp/batch/cuda/solve.cu
    lp/pdhg/cuda/iterate.cu
    lp/pdhg/cuda/slices.cpp
    lp/pdhg/cuda/steps.cpp
    lp/simplex/cuda/iterate.cu
    lp/simplex/cuda/prepare.cu
    lp/simplex/cuda/steps.cpp)
endif()
