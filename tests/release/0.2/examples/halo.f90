program halo
  use mpi_f08
  use rankfit_order
  implicit none
  type(MPI_Comm) :: grid
  integer :: was, is, status
  character(200) :: message

  call MPI_Init()
  call rankfit_cart_create(MPI_COMM_WORLD%MPI_VAL, [2, 4], [.false., .false.], grid%MPI_VAL, &
                           status, message=message)
  if (status == 0) then
    call MPI_Comm_rank(MPI_COMM_WORLD, was)
    call MPI_Comm_rank(grid, is)
    print '("process ", i0, " is rank ", i0)', was, is
    call MPI_Comm_free(grid)
  else
    print '("error ", i0, ": ", a)', status, trim(message)
  end if
  call MPI_Finalize()
  if (status /= 0) stop 1
end program
