#include "Driver/Driver.h"

int catscan::run(llvm::ArrayRef<const char *> /*Argv*/) { return 2; }
