// A library, as -isystem would give it.
#pragma once
#pragma GCC system_header

#if defined(__clang__)
#define VENDOR_STEP 3
#elif __GNUC__ >= 5
#define VENDOR_STEP 5
#endif

inline int vendorScale(int x) { return x * VENDOR_STEP + __has_builtin(__builtin_shuffle); }
