/**
 * \file device.h
 * \brief The mock device: its memory, and the launch of a kernel.
 *
 * The mock lets g++ compile `.cu` files unchanged, into a library that is loaded in front of the
 * CPU build. It enforces the rule that code tested only on a CPU breaks most easily: the host may
 * not touch the device's memory, and a kernel may touch nothing else. A fault ends the process.
 *
 * This header, memory.cc and kernel_checks.cc are the device. The other headers imitate the CUDA
 * libraries. The other `.cc` files replace functions of the CPU build that refuse to work for CUDA,
 * since the dynamic linker prefers the definition that it loads first.
 */
#pragma once

#include <cstddef>  // for size_t

namespace mock {
/** @brief There are two devices, so that using the wrong one is a fault that can happen. */
inline constexpr int kDevices = 2;

/** @brief Choose the device that allocates memory and runs kernels. */
void SetDevice(int ordinal);

/** @brief Allocate device memory. All of its bits are set, so a float that is read early is NaN. */
void* Allocate(std::size_t bytes);
void Free(void* pointer);

/** @brief Copy in any direction, and count the bytes that pass between the host and a device. */
void Copy(void* to, void const* from, std::size_t bytes);

/** @brief Report a fault unless the bytes are within one live allocation of the current device. */
void RequireOnDevice(void const* pointer, std::size_t bytes);

/** @brief Print what went wrong and the native stack, and abort. */
[[noreturn]] void Fault(char const* what);

/** @brief Device memory can be read and written only while one of these exists. */
struct DeviceAccess {
  DeviceAccess();
  DeviceAccess(DeviceAccess const&) = delete;
  ~DeviceAccess();
};

/** @brief While one of these exists, each load and store is checked as a kernel's. */
class KernelScope {
 public:
  /** @param stack_top The kernel's own variables are on the stack below this address. */
  explicit KernelScope(void const* stack_top);
  ~KernelScope();

 private:
  DeviceAccess access_;
};

/** @brief Run `kernel()` as the device would. It needs a stack frame apart from its caller's. */
template <typename Kernel>
__attribute__((noinline)) void Launch(Kernel const& kernel) {
  // A launch copies its arguments to the device, but not what they point to.
  Kernel copy = kernel;
  KernelScope scope{__builtin_frame_address(0)};
  copy();
}
}  // namespace mock
