#include "Driver.h"

int main(int Argc, char **Argv) { return catscan::run({Argv, Argv + Argc}); }
