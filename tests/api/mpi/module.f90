! Prints the parts of a placement that the example does not, through the older `use mpi`.
program module_test
  use mpi
  use rankfit
  implicit none
  type(rankfit_placement) :: mine
  type(rankfit_options) :: options
  character(20) :: padded = 'gpus_per_rank'
  integer :: status, ierror

  call rankfit_place(MPI_COMM_WORLD, mine, status)
  print '(l1, 1x, i0)', status == RANKFIT_ERROR_PREFLIGHT, size(mine%gpus)
  call MPI_Init(ierror)
  call rankfit_place(MPI_COMM_WORLD, mine, status)
  call rankfit_apply(mine, status, RANKFIT_MEMORY_NONE)
  call rankfit_free(mine)
  print '(4(i0, 1x), 5(a, :, 1x))', status, mine%local_rank, mine%cpus, mine%numa, &
    mine%gpus(1)%uuid(1:4), mine%nics(1)%name, mine%findings(1)%code, mine%findings(1)%severity

  call rankfit_set_option(options, padded, '0')
  call rankfit_set_option(options, 'cores-per-rank', '1')
  call rankfit_place(MPI_COMM_WORLD, mine, status, RANKFIT_DIVIDE_CPUS, options)
  print '(3(i0, :, 1x))', status, size(mine%gpus), mine%cores
  call rankfit_set_option(options, 'reserv', '0')
  call rankfit_place(MPI_COMM_WORLD, mine, status, options=options)
  print '(i0, 1x, a)', status, mine%error_message
  call rankfit_free(mine)
  call MPI_Finalize(ierror)
end program
