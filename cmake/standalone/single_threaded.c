/* Debian's static yaml-cpp is compiled for programs, and reads this flag of glibc's in a way that a
   shared library cannot. With a private copy that is never set, it always counts atomically. */
__attribute__((visibility("hidden"))) char __libc_single_threaded = 0;
