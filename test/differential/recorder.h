/* Runs each generated function on every input, and prints its distinct runs.
 * A run is a line of steps LINE:WHAT:OBJECT, where WHAT is the letter of an
 * event, or T or F for the outcome of an `if`. What the world outside decides
 * comes from `choose`, and each input is run with every series of answers. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MAX_STEPS = 4096, MAX_RUNS = 1024, MAX_OBJECTS = 256 };
enum { MAX_CHOICES = 32 };

static struct step {
  int line, what, object;
} steps[MAX_STEPS];
static uintptr_t objects[MAX_OBJECTS];
static int step_count, object_count, handle_count;

/* Objects are numbered as they appear, so that addresses do not matter. */
static void record(int line, int what, uintptr_t object) {
  int number = 0;
  while (number < object_count && objects[number] != object)
    number++;
  if (step_count == MAX_STEPS || number == MAX_OBJECTS)
    __builtin_trap();
  objects[number] = object;
  object_count += number == object_count;
  struct step step = {line, what, number};
  steps[step_count++] = step;
}

static int branch(int line, int holds) {
  record(line, holds ? 'T' : 'F', 0);
  return holds;
}

static void on_handle(int line, int what, uintptr_t handle) {
  if (handle)
    record(line, what, handle);
}

static uintptr_t on_open(int line) {
  uintptr_t handle = (uintptr_t)++handle_count * 16;
  record(line, 'o', handle);
  return handle;
}

/* The answers of this run. Those not yet given are left from the last one. */
static int choices[MAX_CHOICES], choice_count, choices_made;

static int choose(void) {
  if (choices_made == MAX_CHOICES)
    __builtin_trap();
  if (choices_made == choice_count)
    choices[choice_count++] = 0;
  return choices[choices_made++];
}

/* Goes on to the next series of answers, if there is one. */
static int choose_again(void) {
  while (choice_count && choices[choice_count - 1])
    choice_count--;
  if (choice_count)
    choices[choice_count - 1] = 1;
  return choice_count > 0;
}

static uint64_t hash_of_run(void) {
  uint64_t hash = 1;
  for (struct step *at = steps; at < steps + step_count; at++)
    hash = hash * 1000003 ^
           ((uint64_t)at->line << 16 | at->what << 8 | at->object);
  return hash;
}

static void print_runs(void (*run)(int input), int inputs) {
  static uint64_t seen[MAX_RUNS];
  int count = 0;
  for (int input = 0; input < inputs; input += !choose_again()) {
    if (count == MAX_RUNS)
      __builtin_trap();
    step_count = object_count = handle_count = choices_made = 0;
    run(input);
    int index = 0;
    for (seen[count] = hash_of_run(); seen[index] != seen[count];)
      index++;
    if (index < count)
      continue;
    count++;
    for (struct step *at = steps; at < steps + step_count; at++)
      printf("%d:%c:%d ", at->line, at->what, at->object);
    puts(";");
  }
  puts("end");
}

/* A call through a pointer reaches these, and has no line. */
extern H res_open(void) NOTHROW { return (H)on_open(0); }
extern void res_take(H h) NOTHROW { on_handle(0, 'o', (uintptr_t)h); }
extern void res_use(H h) NOTHROW { on_handle(0, 'u', (uintptr_t)h); }
extern void res_close(H h) NOTHROW { on_handle(0, 'c', (uintptr_t)h); }
extern void work(void) NOTHROW {}

#define res_open() ((H)on_open(__LINE__))
#define res_take(h) on_handle(__LINE__, 'o', (uintptr_t)(h))
#define res_use(h) on_handle(__LINE__, 'u', (uintptr_t)(h))
#define res_close(h) on_handle(__LINE__, 'c', (uintptr_t)(h))
#define EMIT(event, program) record(__LINE__, #event[0], 0)
#define if(condition) if (branch(__LINE__, !!(condition)))
