# Double-double arithmetic needs each product rounded before it is added.
pivotry_source_options(-ffp-contract=off dense/regularity.cpp)

target_sources(pivotry_library PRIVATE
  dense/careful.cpp
  dense/cholesky.cpp
  dense/condition.cpp
  dense/cpu/kernels.cpp
  dense/cpu/steps.cpp
  dense/determinant.cpp
  dense/eliminate.cpp
  dense/equilibrate.cpp
  dense/factor.cpp
  dense/hermitian.cpp
  dense/inverse_check.cpp
  dense/invert.cpp
  dense/lu.cpp
  dense/original.cpp
  dense/regularity.cpp
  dense/rescale.cpp
  dense/short_path.cpp
  dense/solution.cpp
  dense/solve.cpp
  dense/triangular.cpp)

if(PIVOTRY_WITH_CUDA)
  target_sources(pivotry_library PRIVATE
    dense/cuda/chained_substitution.cu
    dense/cuda/cluster_leaf.cu
    dense/cuda/entrywise.cu
    dense/cuda/grid_leaf.cu
    dense/cuda/hermitian_leaf.cu
    dense/cuda/rearrange.cu
    dense/cuda/reduce_rows.cu
    dense/cuda/split_product.cu
    dense/cuda/steps.cpp
    dense/cuda/substitute.cu)
endif()
