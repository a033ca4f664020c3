# PIVOTRY_PORTABLE, which scripts/wheel sets: device code for every supported card. The rest is in
# python/portable.

# The sources differ only at sm_80 and sm_90, so later cards take the PTX of those, which saves half
# of nvcc's front-end passes. Machine code also runs on the later minor versions: sm_86's on sm_89.
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_80,code=sm_86>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_90,code=[sm_100,sm_120]>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>")
