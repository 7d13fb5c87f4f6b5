/**
 * \file original.h
 * \brief Finds the library's own version of a function that the mock replaces.
 */
#pragma once

#include <dlfcn.h>  // for dladdr, dlsym

namespace mock {
template <typename Function>
Function* Original(Function* replacement) {
  Dl_info symbol;
  dladdr(reinterpret_cast<void*>(replacement), &symbol);
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol.dli_sname));
}
}  // namespace mock
