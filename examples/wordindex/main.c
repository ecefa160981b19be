// Several threads index the text files under a directory, then drop and re-index them while others
// answer queries. Nothing is ever freed: Gyre marks and compacts the heap as the program runs.

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "examples/wordindex/index.h"
#include "examples/wordindex/words.h"

enum { MAX_THREADS = 256, MAX_RANKED = 10000, QUERY_THREADS = 2, KEEP_ONE_IN = 10 };

static const char help[] =
    "Usage: wordindex [-t THREADS] [-n WORDS] DIRECTORY\n"
    "Indexes the text files under DIRECTORY, and prints the commonest words and what Gyre did.\n"
    "  -t THREADS  how many threads index files (default 4)\n"
    "  -n WORDS    how many words to print (default 10)\n";

static size_t thread_count = 4, ranked_count = 10, file_count;
static atomic_size_t next_file, query_count;
static atomic_bool querying;

static void start_threads(pthread_t *threads, size_t count, void *(*run)(void *), void *argument) {
  for (size_t i = 0; i < count; i++) {
    errno = gyre_thread_create(&threads[i], nullptr, run, argument);
    if (errno) err(EXIT_FAILURE, "cannot start a thread");
  }
}

static void join_threads(const pthread_t *threads, size_t count) {
  for (size_t i = 0; i < count; i++) pthread_join(threads[i], nullptr);
}

typedef void file_job(size_t number);

static void *take_files(void *job) {
  for (size_t number; (number = next_file++) < file_count;) (*(file_job **)job)(number);
  return nullptr;
}

static void for_each_file(file_job *job) {
  pthread_t threads[MAX_THREADS];
  next_file = 0;
  start_threads(threads, thread_count, take_files, &job);
  join_threads(threads, thread_count);
}

static void index_afresh(size_t number) {
  source_file *file = file_at(number);
  if (file->kind != TEXT) return;
  index_drop(file);
  const table *words = count_words(file->path);
  if (words) {
    index_add(file, words);
  } else {
    file->kind = errno ? UNREADABLE : BINARY;
    if (errno) warn("cannot read '%s'", file->path);
  }
}

static void drop_most(size_t number) {
  if (number % KEEP_ONE_IN) index_drop(file_at(number));
}

// Looks up the words of one file after another.
static void *answer_queries(void *unused) {
  while (querying) {
    posting *at = GYRE_LOAD(file_at((size_t)random() % file_count)->postings);
    for (; at && querying; at = GYRE_LOAD(at->next_in_file), query_count++) {
      index_query(GYRE_LOAD(at->word)->text);
    }
  }
  return unused;
}

static void print_files(const char *root) {
  size_t counts[KIND_COUNT] = {};
  for (size_t i = 0; i < file_count; i++) counts[file_at(i)->kind]++;
  if (!counts[TEXT]) errx(EXIT_FAILURE, "found no text files in '%s'", root);
  printf("Indexed %zu text files; skipped %zu binary and %zu unreadable.\n", counts[TEXT],
         counts[BINARY], counts[UNREADABLE]);
  fflush(stdout);
}

static void print_commonest(void) {
  usage commonest[ranked_count];  // On the stack, where plain pointers keep their objects alive.
  size_t different = index_rank(commonest, ranked_count);
  printf("\nThe commonest of %zu different words:\n%12s %8s  word\n", different, "count", "files");
  for (size_t i = 0; i < ranked_count && i < different; i++) {
    printf("%12zu %8zu  %s\n", commonest[i].occurrences, commonest[i].files, commonest[i].word);
  }
}

static double resident_mebibytes(void) {
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) err(EXIT_FAILURE, "cannot read /proc/self/status");
  double kibibytes = 0;
  for (char line[256]; fgets(line, sizeof line, status);) sscanf(line, "VmRSS: %lf", &kibibytes);
  fclose(status);
  return kibibytes / 1024;
}

static void shrink_and_report(void) {
  double before = resident_mebibytes();
  for_each_file(drop_most);
  gyre_collect();
  double after = resident_mebibytes();
  gyre_stats stats;
  gyre_get_stats(&stats);
  printf("\nDropped %d files in %d, and compacted the heap under %d querying threads.\n",
         KEEP_ONE_IN - 1, KEEP_ONE_IN, QUERY_THREADS);
  printf("  queries answered       %10zu\n", (size_t)query_count);
  printf("  local collections      %10" PRIu64 "\n", stats.local_collections);
  printf("  cycles                 %10" PRIu64 "\n", stats.cycles);
  printf("  objects moved          %10" PRIu64 "\n", stats.objects_moved);
  printf("  faults served          %10" PRIu64 "\n", stats.barrier_faults);
  printf("  longest pause          %10.2f ms\n", (double)stats.max_pause_ns / 1e6);
  printf("  RSS before compaction  %10.1f MiB\n", before);
  printf("  RSS after compaction   %10.1f MiB\n", after);
  printf("  live data              %10.1f MiB\n", (double)stats.live_bytes / (1 << 20));
}

static size_t parse_count(int option, const char *text, long most) {
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < 1 || count > most) {
    errx(2, "-%c takes a number from 1 to %ld, not '%s'", option, most, text);
  }
  return (size_t)count;
}

[[noreturn]] static void exit_with_help(int status) {
  fputs(help, status ? stderr : stdout);
  exit(status);
}

// Returns the directory.
static const char *parse_arguments(int argc, char **argv) {
  if (argc > 1 && !strcmp(argv[1], "--help")) exit_with_help(EXIT_SUCCESS);
  for (int option; (option = getopt(argc, argv, "t:n:h")) != -1;) {
    if (option == 't') {
      thread_count = parse_count(option, optarg, MAX_THREADS);
    } else if (option == 'n') {
      ranked_count = parse_count(option, optarg, MAX_RANKED);
    } else {
      exit_with_help(option == 'h' ? EXIT_SUCCESS : 2);
    }
  }
  if (optind != argc - 1) exit_with_help(2);
  return argv[optind];
}

int main(int argc, char **argv) {
  const char *root = parse_arguments(argc, argv);
  if (!setlocale(LC_CTYPE, "C.UTF-8")) warnx("no C.UTF-8 locale: only ASCII letters make words");
  file_count = find_files(root);
  index_create();
  for_each_file(index_afresh);
  print_files(root);

  pthread_t queriers[QUERY_THREADS];
  querying = true;
  start_threads(queriers, QUERY_THREADS, answer_queries, nullptr);
  for_each_file(index_afresh);
  printf("Dropped and re-indexed them all, beside %zu queries.\n", (size_t)query_count);
  print_commonest();
  shrink_and_report();
  querying = false;
  join_threads(queriers, QUERY_THREADS);
  if (fflush(stdout) != 0 || ferror(stdout)) err(EXIT_FAILURE, "cannot write the results");
  return EXIT_SUCCESS;
}
