// The functions of libm that the command uses. The first call loads the library, so `rankfit run`
// seldom has to. If the command needs a function that is missing here, it is linked with libm.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace {

void* find_in_libm(const char* name) {
  void* const library = ::dlopen("libm.so.6", RTLD_LAZY);
  if (void* const function = library != nullptr ? ::dlsym(library, name) : nullptr) return function;
  // The callers were compiled for functions that cannot throw.
  std::fprintf(stderr, "rankfit: out of memory, or libm is broken: %s\n", ::dlerror());
  std::_Exit(EXIT_FAILURE);
}

/// Calls libm's version of `function`.
template <auto function, class... Numbers>
auto call_libm(const char* name, Numbers... numbers) {
  static const auto in_libm = reinterpret_cast<decltype(function)>(find_in_libm(name));
  return in_libm(numbers...);
}

}  // namespace

extern "C" {
double ceil(double x) noexcept { return call_libm<ceil>("ceil", x); }
int fegetround() noexcept { return call_libm<fegetround>("fegetround"); }
int fesetround(int mode) noexcept { return call_libm<fesetround>("fesetround", mode); }
double fmod(double x, double y) noexcept { return call_libm<fmod>("fmod", x, y); }
long long llround(double x) noexcept { return call_libm<llround>("llround", x); }
double log(double x) noexcept { return call_libm<log>("log", x); }
double round(double x) noexcept { return call_libm<round>("round", x); }
double sqrt(double x) noexcept { return call_libm<sqrt>("sqrt", x); }
}
