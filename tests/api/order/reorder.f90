! The module's reorder, and its failures, on two nodes of four ranks.
program reorder
  use, intrinsic :: iso_c_binding, only: c_int64_t
  use mpi_f08
  use rankfit_order
  implicit none
  type(MPI_Comm) :: made
  integer :: was, is, status
  character(80) :: message

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, was)
  call rankfit_cart_create(MPI_COMM_WORLD%MPI_VAL, [2, 4], [.false.], made%MPI_VAL, status, &
                           message=message)
  if (status /= 2 .or. made /= MPI_COMM_NULL .or. index(message, 'differ in size') == 0) error stop 1

  call rankfit_cart_create(MPI_COMM_WORLD%MPI_VAL, [2, 4], [.false., .true.], made%MPI_VAL, &
                           status, face_bytes=[1_c_int64_t, 100_c_int64_t])
  call MPI_Comm_rank(made, is)
  if (status /= 0 .or. is / 4 /= was / 4) error stop 2

  call rankfit_reorder(MPI_COMM_WORLD%MPI_VAL, [ieor(was, 4)], [10_c_int64_t], made%MPI_VAL, &
                       status, flags=RANKFIT_ORDER_IGNORE_GPUS)
  if (status /= 0) error stop 3
  call MPI_Comm_rank(made, is)
  print '("process ", i0, " is rank ", i0)', was, is
  call MPI_Finalize()
end program
