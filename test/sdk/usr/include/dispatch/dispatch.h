#pragma once
#include <objc/objc.h>
typedef long dispatch_once_t;
SDK_EXTERN void dispatch_once(dispatch_once_t *, void (^)(void));
SDK_EXTERN void dispatch_async(id queue, void (^)(void));
