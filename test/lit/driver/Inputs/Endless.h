// Clang never finishes this file, and needs no memory for it: the two types are compatible without
// being the same, so each level compares the one below it four times.
typedef int (*A0)();
typedef int (*B0)(int);
#define LEVEL(N, M) typedef void (*A##N)(A##M, A##M, A##M, A##M), (*B##N)(B##M, B##M, B##M, B##M);
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6) LEVEL(8, 7)
LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11) LEVEL(13, 12) LEVEL(14, 13) LEVEL(15, 14)
LEVEL(16, 15) LEVEL(17, 16) LEVEL(18, 17) LEVEL(19, 18) LEVEL(20, 19)
int compatible = __builtin_types_compatible_p(A20, B20);
