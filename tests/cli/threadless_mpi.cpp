// Preloaded, this makes an MPI seem to have been built without support for threads.
#include <mpi.h>

// NOLINTNEXTLINE(readability-identifier-naming): MPI's profiling interface replaces calls by name.
extern "C" int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const int error = PMPI_Init_thread(argc, argv, required, provided);
  *provided = MPI_THREAD_SINGLE;
  return error;
}
