/* Preloaded, makes any MPI write what Cray MPICH writes under MPICH_OFI_NIC_VERBOSE=2. With
 * STAND_IN_FAILURE set, MPI_Init dies instead. */

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char* variable(const char* name) {
  const char* const value = getenv(name);
  return value != NULL ? value : "unset";
}

/* NOLINTBEGIN(readability-identifier-naming) */
int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  if (getenv("STAND_IN_FAILURE") != NULL) {
    fputs("last words of MPI_Init\n", stderr);
    _exit(9);
  }
  fprintf(stderr, "verbose %s, GPU support %s, wait policy %s\n", variable("MPICH_OFI_NIC_VERBOSE"),
          variable("MPICH_GPU_SUPPORT_ENABLED"), variable("OMP_WAIT_POLICY"));
  fputs("PE 0: Host n1 selected NIC index=3, domain_name=cxi3, numa_node=2, address=[0x28a2]\n",
        stderr);
  return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Finalize(void) {
  puts("chatter of MPI_Finalize");
  return PMPI_Finalize();
}
/* NOLINTEND(readability-identifier-naming) */
