// glibc 2.35 and g++ 12's libstdc++ each gave a function a new version, which would be all that
// kept the wheel from glibc 2.34 systems. The linker's --wrap sends their callers here.
#pragma GCC visibility push(hidden)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {

[[gnu::visibility("default")]] double old_hypot(double x, double y);
asm(".symver old_hypot, hypot@GLIBC_2.2.5");

double __wrap_hypot(double x, double y) {
  return old_hypot(x, y);
}

// std::condition_variable::wait, whose new version differs only in letting a thread be cancelled.
[[gnu::visibility("default")]] void old_wait(void* condition, void* lock);
asm(".symver old_wait, _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE@GLIBCXX_3.4.11");

void __wrap__ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE(void* condition, void* lock) {
  old_wait(condition, lock);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#pragma GCC visibility pop
