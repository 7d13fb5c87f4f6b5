/**
 * \file kernel_checks.cc
 * \brief Checks each load and store of a kernel.
 *
 * The `.cu` files are compiled with `-fsanitize=kernel-address`. That makes g++ call a function
 * such as `__asan_load4_noabort` before each access to memory, and leaves it to us to define them.
 */
#include <cstddef>  // for size_t, ptrdiff_t
#include <utility>  // for exchange

#include "device.h"

// The linker puts these at the two ends of this library.
extern "C" __attribute__((visibility("hidden"))) char __ehdr_start[], _end[];

namespace mock {
namespace {
// An address that is further than this below the top of a kernel's stack is not on that stack.
constexpr std::ptrdiff_t kStackBytes = 1 << 20;

// This is null unless a kernel is running. A kernel runs on the thread that launches it.
char const* kernel_stack_top = nullptr;

void CheckAccess(char const* address, std::size_t bytes) {
  if (!kernel_stack_top) {
    return;
  }
  bool is_local = address < kernel_stack_top && address > kernel_stack_top - kStackBytes;
  bool is_constant = address >= __ehdr_start && address < _end;
  if (is_local || is_constant) {
    return;
  }
  // The check may share inline functions with the kernels, and must not set off another check.
  auto const* top = std::exchange(kernel_stack_top, nullptr);
  RequireOnDevice(address, bytes);
  kernel_stack_top = top;
}
}  // namespace

KernelScope::KernelScope(void const* stack_top) {
  kernel_stack_top = static_cast<char const*>(stack_top);
}

KernelScope::~KernelScope() { kernel_stack_top = nullptr; }
}  // namespace mock

#define MOCK_CHECK_ACCESSES_OF(bytes)                                                     \
  void __asan_load##bytes##_noabort(char* address) { mock::CheckAccess(address, bytes); } \
  void __asan_store##bytes##_noabort(char* address) { mock::CheckAccess(address, bytes); }

extern "C" {
MOCK_CHECK_ACCESSES_OF(1)
MOCK_CHECK_ACCESSES_OF(2)
MOCK_CHECK_ACCESSES_OF(4)
MOCK_CHECK_ACCESSES_OF(8)
MOCK_CHECK_ACCESSES_OF(16)
void __asan_loadN_noabort(char* address, std::size_t bytes) { mock::CheckAccess(address, bytes); }
void __asan_storeN_noabort(char* address, std::size_t bytes) { mock::CheckAccess(address, bytes); }

// The compiler also calls these, for checks that the mock does not make.
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(char const*) {}
void __asan_after_dynamic_init() {}
}
