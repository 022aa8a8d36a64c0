! Moves data in each kind of way through one of the three bindings, which a macro chooses. Each rank
! writes the traffic that it causes into sent.RANK.
#ifdef MPI_F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

program sends
#if defined(MPI_F08)
  use mpi_f08
#elif defined(MPI_MODULE)
  use mpi
#endif
  implicit none
#ifdef MPIF_H
  include 'mpif.h'
#endif
  HANDLE(MPI_Comm) :: reversed, ring
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Win) :: window
  integer, asynchronous :: out(1000), in(1000), exposed(1000)
  integer :: self, ranks, next, last, to_next, neighbours(2), start, file, error
  integer(MPI_ADDRESS_KIND), parameter :: first = 0, later = 500, exposed_bytes = 4000
  character(32) :: name

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, self, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  write (name, '(a, i0)') 'sent.', self
  open (newunit=file, file=name)
  next = modulo(self + 1, ranks)
  last = modulo(self - 1, ranks)
  out = self
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -self, reversed, error)
  to_next = ranks - 1 - next

  call MPI_Irecv(in, 1000, MPI_INTEGER, MPI_ANY_SOURCE, 1, reversed, requests(1), error)
  call MPI_Send(out, 1, MPI_INTEGER, to_next, 1, reversed, error)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)
  if (in(1) /= last) error stop 'a message is wrong'
  call MPI_Issend(out, 2, MPI_INTEGER, to_next, 2, reversed, requests(1), error)
  call MPI_Recv(in, 1000, MPI_INTEGER, MPI_ANY_SOURCE, 2, reversed, MPI_STATUS_IGNORE, error)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)
  call moved(self, next, 1 + 2)

  call MPI_Sendrecv(out, 4, MPI_INTEGER, last, 3, in, 4, MPI_INTEGER, next, 3, MPI_COMM_WORLD, &
                    MPI_STATUS_IGNORE, error)
  call MPI_Send(out, 99, MPI_INTEGER, MPI_PROC_NULL, 3, MPI_COMM_WORLD, error)
  call moved(self, last, 4)

  call MPI_Recv_init(in, 8, MPI_INTEGER, MPI_ANY_SOURCE, 4, reversed, requests(1), error)
  call MPI_Send_init(out, 8, MPI_INTEGER, to_next, 4, reversed, requests(2), error)
  do start = 1, 2
    call MPI_Startall(2, requests, error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    call moved(self, next, 8)
  end do
  call MPI_Request_free(requests(1), error)
  call MPI_Request_free(requests(2), error)

  neighbours = ranks - 1 - [next, last]
  call MPI_Dist_graph_create_adjacent(reversed, 2, neighbours, [1, 1], 2, neighbours, [1, 1], &
                                      MPI_INFO_NULL, .false., ring, error)
  call MPI_Neighbor_alltoallv(out, [32, 64], [0, 100], MPI_INTEGER, in, [64, 32], [0, 100], &
                              MPI_INTEGER, ring, error)
  call moved(self, next, 32)
  call moved(self, last, 64)
  call MPI_Comm_free(ring, error)

  call MPI_Win_create(exposed, exposed_bytes, 4, MPI_INFO_NULL, reversed, window, error)
  call MPI_Win_fence(0, window, error)
  call MPI_Put(out, 128, MPI_INTEGER, to_next, first, 128, MPI_INTEGER, window, error)
  call MPI_Get(in, 256, MPI_INTEGER, to_next, later, 256, MPI_INTEGER, window, error)
  call MPI_Win_fence(0, window, error)
  call MPI_Win_free(window, error)
  call moved(self, next, 128)
  call moved(next, self, 256)

  call MPI_Allreduce(out, in, 5, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, error)
  write (file, '(a)') 'collective 20'

  call MPI_Comm_free(reversed, error)
  close (file)
  call MPI_Finalize(error)

contains

  subroutine moved(from, to, integers)
    integer, intent(in) :: from, to, integers
    write (file, '(i0, 1x, i0, 1x, i0)') from, to, 4*integers
  end subroutine

end program
