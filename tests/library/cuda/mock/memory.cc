/**
 * \file memory.cc
 * \brief Device memory, which is a range of pages that the host has no permission to touch.
 */
#include <execinfo.h>  // for backtrace
#include <signal.h>    // for sigaction
#include <sys/mman.h>  // for mmap, mprotect, madvise
#include <unistd.h>    // for sysconf

#include <cstdint>   // for int64_t
#include <cstdio>    // for fprintf
#include <cstdlib>   // for abort
#include <cstring>   // for memcpy, memset
#include <iterator>  // for prev, size
#include <map>       // for map

#include "device.h"

namespace mock {
namespace {
// Each launch changes the permissions of all of the memory, so more of it would be slower.
constexpr std::size_t kCapacity = std::size_t{64} << 20;

struct Allocation {
  std::size_t bytes;
  int device;
};

char* const memory =
    static_cast<char*>(mmap(nullptr, kCapacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
// This is never destroyed, because the library frees some vectors while the process exits.
auto& allocations = *new std::map<char const*, Allocation>;
char* next_address = memory;
int current_device = 0;
int n_accesses = 0;
std::int64_t bytes_transferred = 0;
struct sigaction earlier_handler;

bool IsDeviceAddress(void const* pointer) {
  return pointer >= memory && pointer < memory + kCapacity;
}

/** @brief An allocation takes whole pages and a spare one, so an overrun misses its neighbour. */
std::size_t Footprint(std::size_t bytes) {
  static std::size_t const page = sysconf(_SC_PAGESIZE);
  return (bytes + page - 1) / page * page + page;
}

/** @brief Go round the memory in order, so that a freed address stays invalid for a long time. */
char* FindRoom(std::size_t footprint) {
  for (char* start : {next_address, memory}) {
    for (auto it = allocations.lower_bound(start);
         it != allocations.end() && it->first < start + footprint; ++it) {
      start = const_cast<char*>(it->first) + Footprint(it->second.bytes);
    }
    if (start + footprint <= memory + kCapacity) {
      next_address = start + footprint;
      return start;
    }
  }
  Fault("the device is out of memory");
}

void OnSegmentationFault(int, siginfo_t* info, void*) {
  if (IsDeviceAddress(info->si_addr)) {
    Fault("the host touched device memory");
  }
  // The instruction runs again after this returns, and then reaches the earlier handler.
  sigaction(SIGSEGV, &earlier_handler, nullptr);
}

int TrapHostAccess() {
  struct sigaction handler = {};
  handler.sa_sigaction = &OnSegmentationFault;
  handler.sa_flags = SA_SIGINFO;
  return sigaction(SIGSEGV, &handler, &earlier_handler);
}
}  // namespace

void Fault(char const* what) {
  std::fprintf(stderr, "Fault on the mock GPU: %s.\n", what);
  void* frames[16];
  backtrace_symbols_fd(frames, backtrace(frames, std::size(frames)), STDERR_FILENO);
  std::abort();
}

DeviceAccess::DeviceAccess() {
  if (n_accesses++ == 0) {
    mprotect(memory, kCapacity, PROT_READ | PROT_WRITE);
  }
}

DeviceAccess::~DeviceAccess() {
  if (--n_accesses == 0) {
    mprotect(memory, kCapacity, PROT_NONE);
  }
}

void SetDevice(int ordinal) {
  if (ordinal < 0 || ordinal >= kDevices) {
    Fault("there is no such device");
  }
  current_device = ordinal;
}

void* Allocate(std::size_t bytes) {
  // The trap is set this late so that Python's own handler does not replace it.
  [[maybe_unused]] static int const trap = TrapHostAccess();
  auto* pointer = FindRoom(Footprint(bytes));
  allocations[pointer] = {bytes, current_device};
  DeviceAccess access;
  return std::memset(pointer, 0xff, bytes);
}

void Free(void* pointer) {
  if (pointer) {
    auto allocation = allocations.extract(static_cast<char*>(pointer));
    madvise(pointer, Footprint(allocation.mapped().bytes), MADV_DONTNEED);
  }
}

void Copy(void* to, void const* from, std::size_t bytes) {
  if (bytes == 0) {
    return;
  }
  if (IsDeviceAddress(to) != IsDeviceAddress(from)) {
    bytes_transferred += bytes;
  }
  DeviceAccess access;
  std::memcpy(to, from, bytes);
}

void RequireOnDevice(void const* pointer, std::size_t bytes) {
  if (!IsDeviceAddress(pointer)) {
    Fault("a kernel touched host memory");
  }
  auto const* begin = static_cast<char const*>(pointer);
  auto after = allocations.upper_bound(begin);
  auto owner = after == allocations.begin() ? allocations.end() : std::prev(after);
  if (owner == allocations.end() || begin + bytes > owner->first + owner->second.bytes) {
    Fault("a kernel touched memory that is not allocated");
  }
  if (owner->second.device != current_device) {
    Fault("a kernel touched another device's memory");
  }
}
}  // namespace mock

/** @brief The bytes that have been copied between the host and the devices, in both directions. */
extern "C" std::int64_t MockGpuBytesTransferred() { return mock::bytes_transferred; }
