#include <csignal>
#include <cstdlib>
#include <iostream>

#include <fcntl.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "clinicface/cli/program.h"

int main(int count, char** arguments) {
  // A file that took the number of a closed stream would get the logs written into it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  // A quota on file size or a broken pipe then fails the write, which is reported, and ends no job midway.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
#ifdef __GLIBC__
  // A training step frees and allocates hundreds of megabytes. Left alone, glibc returns them to the
  // system each time, and every page is then faulted in and cleared again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  // LibTorch then asks for huge pages for its large tensors.
  setenv("THP_MEM_ALLOC_ENABLE", "1", 0);
#endif
  return clinicface::cli::run_program({arguments + 1, arguments + count}, std::cout, std::cerr);
}
