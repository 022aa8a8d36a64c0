! The Fortran interface to <rankfit/reorder.h>. Compile this file with your program: a compiled
! module suits only the compiler that made it.
!
! Both subroutines are collective, and all ranks get the same status: 0, or an error code of the
! module rankfit. With mpi_f08, pass comm%MPI_VAL for each communicator.
module rankfit_order
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: rankfit_reorder, rankfit_cart_create

  integer, parameter :: RANKFIT_MESSAGE_SIZE = 1024
  integer, parameter, public :: RANKFIT_ORDER_HIGH_EFFORT = 1, RANKFIT_ORDER_MINIMIZE_TOTAL = 2, &
    RANKFIT_ORDER_IGNORE_GPUS = 4

  interface
    integer(c_int) function c_reorder(comm, count, peers, bytes, flags, reordered, message) &
        bind(c, name='rankfit_reorder_f')
      import
      integer(c_int), value :: comm, count, flags
      integer(c_int), intent(in) :: peers(*)
      integer(c_int64_t), intent(in) :: bytes(*)
      integer(c_int), intent(inout) :: reordered
      character(kind=c_char), intent(out) :: message(*)
    end function
    integer(c_int) function c_cart_create(comm, ndims, dims, periods, face_bytes, flags, cart, &
        message) bind(c, name='rankfit_cart_create_f')
      import
      integer(c_int), value :: comm, ndims, flags
      integer(c_int), intent(in) :: dims(*), periods(*)
      integer(c_int64_t), intent(in), optional :: face_bytes(*)
      integer(c_int), intent(inout) :: cart
      character(kind=c_char), intent(out) :: message(*)
    end function
  end interface

contains

  ! This rank sends bytes(i) to peers(i). Afterwards it does the work of its number in `reordered`.
  subroutine rankfit_reorder(comm, peers, bytes, reordered, status, flags, message)
    integer, intent(in) :: comm, peers(:)
    integer(c_int64_t), intent(in) :: bytes(:)
    integer, intent(out) :: reordered, status
    integer, intent(in), optional :: flags
    character(*), intent(out), optional :: message
    character(kind=c_char, len=RANKFIT_MESSAGE_SIZE) :: text
    integer(c_int) :: count, made, bits

    ! A negative count fails the call on every rank.
    count = int(merge(size(peers), -1, size(peers) == size(bytes)), c_int)
    bits = 0
    if (present(flags)) bits = int(flags, c_int)
    made = -1
    status = c_reorder(int(comm, c_int), count, int(peers, c_int), bytes, bits, made, text)
    reordered = made
    if (present(message)) message = text(:index(text, c_null_char) - 1)
  end subroutine

  ! MPI_Cart_create with an order made for a halo exchange. As there, the last axis runs fastest.
  subroutine rankfit_cart_create(comm, dims, periods, cart, status, face_bytes, flags, message)
    integer, intent(in) :: comm, dims(:)
    logical, intent(in) :: periods(:)
    integer, intent(out) :: cart, status
    integer(c_int64_t), intent(in), optional :: face_bytes(:)
    integer, intent(in), optional :: flags
    character(*), intent(out), optional :: message
    character(kind=c_char, len=RANKFIT_MESSAGE_SIZE) :: text
    integer(c_int) :: ndims, made, bits

    ndims = int(merge(size(dims), -1, size(dims) == size(periods)), c_int)
    if (present(face_bytes)) then
      if (size(face_bytes) /= size(dims)) ndims = -1
    end if
    bits = 0
    if (present(flags)) bits = int(flags, c_int)
    made = -1
    status = c_cart_create(int(comm, c_int), ndims, int(dims, c_int), &
                           merge(1_c_int, 0_c_int, periods), face_bytes, bits, made, text)
    cart = made
    if (present(message)) message = text(:index(text, c_null_char) - 1)
  end subroutine

end module
