// busy N: a main thread and an unbound helper that sleep, and N threads that spin. It prints its
// pid when they have started, and ends by itself in case its test is killed.
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void* help(void* started) {
  cpu_set_t all;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) CPU_SET(cpu, &all);
  sched_setaffinity(0, sizeof all, &all);
  sem_post(started);
  pause();
  return NULL;
}

static void* spin(void* unused) {
  while (sched_yield() == 0) {
  }
  return unused;
}

int main(int argc, char** argv) {
  alarm(60);
  sem_t started;
  sem_init(&started, 0, 0);
  pthread_t thread = 0;
  pthread_create(&thread, NULL, help, &started);
  sem_wait(&started);
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; --left) {
    pthread_create(&thread, NULL, spin, NULL);
  }
  printf("%d\n", getpid());
  fflush(stdout);
  pause();
}
