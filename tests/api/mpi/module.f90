! Prints the parts of a placement that the example does not, through the older `use mpi`.
program module_test
  use mpi
  use rankfit
  implicit none
  type(rankfit_placement) :: mine
  integer :: status, ierror

  call rankfit_place(MPI_COMM_WORLD, mine, status)
  print '(l1, 1x, i0)', status == RANKFIT_ERROR_PREFLIGHT, size(mine%gpus)
  call MPI_Init(ierror)
  call rankfit_place(MPI_COMM_WORLD, mine, status)
  call rankfit_apply(mine, status, RANKFIT_MEMORY_NONE)
  call rankfit_free(mine)
  print '(4(i0, 1x), 5(a, :, 1x))', status, mine%local_rank, mine%cpus, mine%numa, &
    mine%gpus(1)%uuid(1:4), mine%nics(1)%name, mine%findings(1)%code, mine%findings(1)%severity
  call MPI_Finalize(ierror)
end program
