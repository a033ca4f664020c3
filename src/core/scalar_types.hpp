// The scalar types that templates are compiled for, once, in their .cpp or .cu file.
#pragma once

#include <complex>

#define PIVOTRY_FOR_EACH_SCALAR(macro) \
  macro(float) macro(double) macro(std::complex<float>) macro(std::complex<double>)
