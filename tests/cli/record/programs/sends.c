/* Moves data in every way that MPI has, on three ranks or more. Each rank writes the traffic that
   it causes into sent.RANK, from its own knowledge of the world ranks. Each way has another size.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { room = 4096, threads = 3, tag = 7 };
static int self, size, next, last;
static int out[room], in[room];
static FILE* log_file;

static void moved(int from, int to, long ints) {
  fprintf(log_file, "%d %d %ld\n", from, to, ints * (long)sizeof(int));
}

static void in_collective(long ints) {
  fprintf(log_file, "collective %ld\n", ints * (long)sizeof(int));
}

static void check(int holds) {
  if (!holds) MPI_Abort(MPI_COMM_WORLD, 9);
}

/* Receives are posted before a barrier, as the ready mode needs. */
static MPI_Request posted(MPI_Comm comm) {
  MPI_Request request;
  MPI_Irecv(in, room, MPI_INT, MPI_ANY_SOURCE, tag, comm, &request);
  MPI_Barrier(comm);
  return request;
}

static void finish(MPI_Request* request) { MPI_Wait(request, MPI_STATUS_IGNORE); }

typedef int Send(const void*, int, MPI_Datatype, int, int, MPI_Comm);
typedef int SendByRequest(const void*, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request*);

static void point_to_point(MPI_Comm comm, int peer, int peer_in_world, int source_in_world) {
  Send* const blocking[] = {MPI_Send, MPI_Bsend, MPI_Rsend, MPI_Ssend};
  SendByRequest* const immediate[] = {MPI_Isend, MPI_Ibsend, MPI_Irsend, MPI_Issend};
  SendByRequest* const persistent[] = {MPI_Send_init, MPI_Bsend_init, MPI_Rsend_init,
                                       MPI_Ssend_init};
  for (int mode = 0; mode < 4; ++mode) {
    MPI_Request sending;
    MPI_Request receiving = posted(comm);
    blocking[mode](out, 1 + mode, MPI_INT, peer, tag, comm);
    finish(&receiving);
    check(in[0] == source_in_world);
    moved(self, peer_in_world, 1 + mode);

    receiving = posted(comm);
    immediate[mode](out, 10 + mode, MPI_INT, peer, tag, comm, &sending);
    finish(&sending);
    finish(&receiving);
    moved(self, peer_in_world, 10 + mode);

    persistent[mode](out, 20 + mode, MPI_INT, peer, tag, comm, &sending);
    for (int start = 0; start < 2; ++start) {
      receiving = posted(comm);
      start == 0 ? MPI_Start(&sending) : MPI_Startall(1, &sending);
      finish(&sending);
      finish(&receiving);
      moved(self, peer_in_world, 20 + mode);
    }
    MPI_Request_free(&sending);
  }
}

static void what_moves_nothing(void) {
  MPI_Request request;
  MPI_Send(out, 99, MPI_INT, MPI_PROC_NULL, tag, MPI_COMM_WORLD);
  MPI_Send_init(out, 99, MPI_INT, next, tag, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  /* This request may get the handle of the one above. */
  MPI_Recv_init(in, 99, MPI_INT, MPI_PROC_NULL, tag, MPI_COMM_WORLD, &request);
  MPI_Start(&request);
  finish(&request);
  MPI_Request_free(&request);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  check(MPI_Send(out, 99, MPI_INT, size, tag, MPI_COMM_WORLD) != MPI_SUCCESS);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

static void exchanges(void) {
  MPI_Datatype strided;
  MPI_Type_vector(5, 2, 7, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Sendrecv(out, 3, strided, next, tag, in, room, MPI_INT, last, tag, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  moved(self, next, 30);
  MPI_Type_free(&strided);
  MPI_Sendrecv_replace(in, 31, MPI_INT, last, tag, next, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  moved(self, last, 31);
}

static void other_communicators(void) {
  MPI_Comm comm;
  /* The second may get the handle of the first. */
  MPI_Comm_split(MPI_COMM_WORLD, 0, -self, &comm);
  point_to_point(comm, size - 1 - last, last, next);
  MPI_Comm_free(&comm);
  MPI_Comm_split(MPI_COMM_WORLD, 0, next, &comm);
  point_to_point(comm, (next + 1) % size, next, last);
  MPI_Comm_free(&comm);

  MPI_Comm inter;
  MPI_Comm_split(MPI_COMM_WORLD, self > 0, self, &comm);
  MPI_Intercomm_create(comm, 0, MPI_COMM_WORLD, self > 0 ? 0 : 1, tag, &inter);
  if (self == 0) {
    MPI_Sendrecv(out, 40, MPI_INT, 1, tag, in, room, MPI_INT, 1, tag, inter, MPI_STATUS_IGNORE);
    moved(0, 2, 40);
  } else if (self == 2) {
    MPI_Sendrecv(out, 41, MPI_INT, 0, tag, in, room, MPI_INT, 0, tag, inter, MPI_STATUS_IGNORE);
    moved(2, 0, 41);
  }
  MPI_Bcast(in, 42, MPI_INT, self == 0 ? MPI_ROOT : 0, inter);
  if (self > 0) in_collective(42);
  MPI_Comm_free(&inter);
  MPI_Comm_free(&comm);
}

static void neighbour_collectives(MPI_Comm reversed) {
  MPI_Comm comm;
  MPI_Request request;
  const int open[] = {0};
  MPI_Cart_create(reversed, 1, &size, open, 0, &comm);
  const int counts[] = {50, 51}, counts_in[] = {51, 50}, places[] = {0, 100};
  MPI_Neighbor_alltoallv(out, counts, places, MPI_INT, in, counts_in, places, MPI_INT, comm);
  MPI_Ineighbor_allgather(out, 52, MPI_INT, in, 52, MPI_INT, comm, &request);
  finish(&request);
  if (self < size - 1) moved(self, next, 50 + 52);
  if (self > 0) moved(self, last, 51 + 52);
  MPI_Comm_free(&comm);

  const int one = 1, count = 53, place = 0;
  const MPI_Aint address = 0;
  MPI_Datatype type = MPI_INT;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &last, &one, 1, &next, &one, MPI_INFO_NULL, 0,
                                 &comm);
  MPI_Neighbor_alltoallw(out, &count, &address, &type, in, &count, &address, &type, comm);
  MPI_Neighbor_allgatherv(out, count, MPI_INT, in, &count, &place, MPI_INT, comm);
  check(in[0] == last);
  moved(self, next, 2L * count);
  MPI_Comm_free(&comm);

  /* Only ranks 0 and 2 are neighbours. */
  int ends[room];
  const int edges[] = {2, 0};
  for (int rank = 0; rank < size; ++rank) ends[rank] = rank < 2 ? 1 : 2;
  MPI_Graph_create(MPI_COMM_WORLD, size, ends, edges, 0, &comm);
  MPI_Neighbor_alltoall(out, 54, MPI_INT, in, 54, MPI_INT, comm);
  if (self == 0 || self == 2) moved(self, 2 - self, 54);
  MPI_Comm_free(&comm);
}

static void one_sided(MPI_Comm reversed) {
  MPI_Win window;
  MPI_Request request;
  int* memory = NULL;
  const int target = size - 1 - next;
  MPI_Win_allocate(sizeof in, sizeof(int), MPI_INFO_NULL, reversed, (void*)&memory, &window);
  MPI_Win_lock_all(0, window);
  MPI_Put(out, 60, MPI_INT, target, 0, 60, MPI_INT, window);
  MPI_Put(out, 99, MPI_INT, MPI_PROC_NULL, 0, 99, MPI_INT, window);
  MPI_Accumulate(out, 61, MPI_INT, target, 100, 61, MPI_INT, MPI_SUM, window);
  MPI_Rput(out, 62, MPI_INT, target, 200, 62, MPI_INT, window, &request);
  finish(&request);
  moved(self, next, 60 + 61 + 62);
  MPI_Get(in, 63, MPI_INT, target, 300, 63, MPI_INT, window);
  MPI_Get_accumulate(NULL, 0, MPI_INT, in + 100, 64, MPI_INT, target, 400, 64, MPI_INT, MPI_NO_OP,
                     window);
  moved(next, self, 63 + 64);
  MPI_Get_accumulate(out, 65, MPI_INT, in + 200, 65, MPI_INT, target, 500, 65, MPI_INT, MPI_SUM,
                     window);
  MPI_Fetch_and_op(out, in + 300, MPI_INT, target, 600, MPI_SUM, window);
  MPI_Compare_and_swap(out, out + 1, in + 301, MPI_INT, target, 601, window);
  moved(self, next, 65 + 1 + 1);
  moved(next, self, 65 + 1 + 1);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static void other_collectives(void) {
  MPI_Request request;
  MPI_Allreduce(MPI_IN_PLACE, in, 70, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  in_collective(70);
  MPI_Ialltoall(out, 71, MPI_INT, in, 71, MPI_INT, MPI_COMM_WORLD, &request);
  finish(&request);
  in_collective(71L * (size - 1));
  MPI_Gather(self == 1 ? MPI_IN_PLACE : out, self == 1 ? 0 : 72, MPI_INT, in, 72, MPI_INT, 1,
             MPI_COMM_WORLD);
  if (self != 1) in_collective(72);
  MPI_Reduce_scatter_block(out, in, 73, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  in_collective(73L * (size - 1));
}

static void calls_of_mpi_4(void) {
#if MPI_VERSION >= 4
  MPI_Request sending;
  MPI_Request receiving = posted(MPI_COMM_WORLD);
  MPI_Send_c(out, 80, MPI_INT, next, tag, MPI_COMM_WORLD);
  finish(&receiving);
  MPI_Isendrecv(out, 81, MPI_INT, next, tag, in, 81, MPI_INT, last, tag, MPI_COMM_WORLD, &sending);
  finish(&sending);
  MPI_Psend_init(out, 2, 41, MPI_INT, next, tag, MPI_COMM_WORLD, MPI_INFO_NULL, &sending);
  MPI_Precv_init(in, 2, 41, MPI_INT, last, tag, MPI_COMM_WORLD, MPI_INFO_NULL, &receiving);
  MPI_Start(&receiving);
  MPI_Start(&sending);
  MPI_Pready_range(0, 1, sending);
  finish(&sending);
  finish(&receiving);
  MPI_Request_free(&sending);
  MPI_Request_free(&receiving);
  moved(self, next, 80 + 81 + 82);

  MPI_Comm ring;
  const int one = 1;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &next, &one, 1, &last, &one, MPI_INFO_NULL, 0,
                                 &ring);
  MPI_Neighbor_alltoall_init(out, 83, MPI_INT, in, 83, MPI_INT, ring, MPI_INFO_NULL, &sending);
  for (int start = 0; start < 2; ++start) {
    MPI_Start(&sending);
    finish(&sending);
    moved(self, last, 83);
  }
  MPI_Request_free(&sending);
  MPI_Comm_free(&ring);
#endif
}

static void* send_from_thread(void* comm) {
  enum { messages = 500 };
  for (int message = 0; message < messages; ++message)
    MPI_Send(out, 1, MPI_INT, size - 1 - next, tag, *(MPI_Comm*)comm);
  moved(self, next, messages);
  for (int message = 0, value; message < messages; ++message)
    MPI_Recv(&value, 1, MPI_INT, size - 1 - last, tag, *(MPI_Comm*)comm, MPI_STATUS_IGNORE);
  return NULL;
}

static void several_threads(MPI_Comm reversed) {
  pthread_t ids[threads];
  for (int thread = 0; thread < threads; ++thread)
    pthread_create(&ids[thread], NULL, send_from_thread, (void*)&reversed);
  for (int thread = 0; thread < threads; ++thread) pthread_join(ids[thread], NULL);
}

int main(int argc, char** argv) {
  static char release[MPI_MAX_LIBRARY_VERSION_STRING], buffer[1 << 16];
  int provided, length;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  check(provided == MPI_THREAD_MULTIPLE);
  MPI_Comm_rank(MPI_COMM_WORLD, &self);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Get_library_version(release, &length);
  if (self == 0) printf("%.40s\n", release);
  next = (self + 1) % size;
  last = (self + size - 1) % size;
  out[0] = self;
  char name[32];
  snprintf(name, sizeof name, "sent.%d", self);
  log_file = fopen(name, "w");
  MPI_Buffer_attach(buffer, sizeof buffer);

  MPI_Comm reversed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -self, &reversed);
  point_to_point(MPI_COMM_WORLD, next, next, last);
  what_moves_nothing();
  exchanges();
  other_communicators();
  neighbour_collectives(reversed);
  one_sided(reversed);
  other_collectives();
  calls_of_mpi_4();
  several_threads(reversed);
  MPI_Comm_free(&reversed);
  fclose(log_file);
  return MPI_Finalize();
}
