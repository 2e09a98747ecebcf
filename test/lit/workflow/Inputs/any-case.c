// Preloaded, it makes a process find files in any case, as on a disk that ignores case. As on such
// a disk under Linux, realpath does not tell how a name is stored.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
#define STORED(path) stored(path, (char[PATH_MAX]){0})

static const char *stored(const char *path, char *result) {
  struct stat status;
  if (strlen(path) >= PATH_MAX || NEXT(lstat)(path, &status) == 0)
    return path;
  for (size_t start = 0, end; path[start]; start = end + (path[end] == '/')) {
    end = start + strcspn(path + start, "/");
    DIR *folder = end > start ? NEXT(opendir)(start ? result : ".") : NULL;
    memcpy(result + start, path + start, end - start);
    for (struct dirent *entry; folder && NEXT(lstat)(result, &status) && (entry = readdir(folder));)
      if (strcasecmp(entry->d_name, result + start) == 0)
        strcpy(result + start, entry->d_name);
    if (folder)
      closedir(folder);
    result[end] = path[end];
  }
  return result;
}

int stat(const char *path, struct stat *status) { return NEXT(stat)(STORED(path), status); }
int lstat(const char *path, struct stat *status) { return NEXT(lstat)(STORED(path), status); }
int access(const char *path, int mode) { return NEXT(access)(STORED(path), mode); }
int mkdir(const char *path, mode_t mode) { return NEXT(mkdir)(STORED(path), mode); }
int symlink(const char *target, const char *path) { return NEXT(symlink)(target, STORED(path)); }
DIR *opendir(const char *path) { return NEXT(opendir)(STORED(path)); }

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return NEXT(open)(STORED(path), flags, mode);
}

char *realpath(const char *path, char *result) {
  result = NEXT(realpath)(STORED(path), result);
  if (result && strcasecmp(result, path) == 0)
    strcpy(result, path);
  return result;
}
