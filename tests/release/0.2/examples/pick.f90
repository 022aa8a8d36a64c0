program pick
  use mpi_f08
  use rankfit
  implicit none
  type(rankfit_placement) :: mine
  integer :: rank, status

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call rankfit_place(MPI_COMM_WORLD%MPI_VAL, mine, status, RANKFIT_REQUIRE_GPU)
  if (status == RANKFIT_SUCCESS) then
    print '("rank ", i0, ": GPU ", a, ", ordinal ", i0, ", ", a)', &
      rank, mine%gpus(1)%id, mine%gpus(1)%ordinal, mine%gpus(1)%distance
  else if (rank == 0) then
    print '("error ", i0, ": ", a)', status, mine%error_message
  end if
  call rankfit_free(mine)
  call MPI_Finalize()
  if (status /= RANKFIT_SUCCESS) stop 1
end program
