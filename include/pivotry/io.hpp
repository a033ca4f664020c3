// The files of every job, by the rules of docs/files.md. Link pivotry::io for these.
#pragma once

#include "pivotry/io/checkpoint.hpp"
#include "pivotry/io/gf2.hpp"
#include "pivotry/io/graph.hpp"
#include "pivotry/io/lp.hpp"
#include "pivotry/io/matrix.hpp"
#include "pivotry/io/output.hpp"
#include "pivotry/io/source.hpp"
#include "pivotry/io/sparse.hpp"
#include "pivotry/io/text.hpp"
