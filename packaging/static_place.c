/* A static library leaves no trace of where it was installed. CMake compiles this file, from its
 * place beside the weights, into each program that links whosings::static. */
extern const char whosings_static_place[];
const char whosings_static_place[] = __FILE__;
