// A stand-in SDK for the tests: the few declarations that they use.
#pragma once
typedef signed char BOOL;
typedef void (*IMP)(void);
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#ifdef __cplusplus
#define nil nullptr
#define SDK_EXTERN extern "C"
#else
#define nil ((void *)0)
#define SDK_EXTERN extern
#endif
#define Nil nil
