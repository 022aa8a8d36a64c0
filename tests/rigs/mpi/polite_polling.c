/* Debian's MPICH polls UCX without ever yielding, so with more ranks than cores each message waits
   for a time slice to end. Preloaded, this gives up the core after every poll that finds nothing.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>

typedef unsigned Poll(void* worker);

unsigned ucp_worker_progress(void* worker) {
  static Poll* poll_ucx;
  if (poll_ucx == 0) poll_ucx = (Poll*)dlsym(RTLD_NEXT, __func__);
  const unsigned found = poll_ucx(worker);
  if (found == 0) sched_yield();
  return found;
}
