#include "core/base/settings.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

#include "core/base/limits.h"
#include "core/base/os.h"
#include "core/base/paths.h"
#include "core/base/report.h"
#include "core/base/stats.h"

constexpr size_t MIN_HEAP = MIB;
constexpr size_t MAX_HEAP = MIB * MIB;

gyre_options gyre_settings;
unsigned gyre_cores;
static bool fixed;
static char trace_path[PATH_MAX], snapshot_path[PATH_MAX];

const char *const gyre_plan_names[] = {
    [GYRE_PLAN_CONCURRENT] = "concurrent",
    [GYRE_PLAN_GENERATIONAL] = "generational",
    [GYRE_PLAN_CONSERVATIVE] = "conservative",
};

enum { MAX_SETTING = 64 };

// The variable's value, without the blanks around it, such as a file's carriage return.
static bool read_text(const char *name, char *value, size_t capacity) {
  const char *text = secure_getenv(name);
  if (!text) return false;
  while (isspace((unsigned char)*text)) text++;
  size_t length = strlen(text);
  while (length && isspace((unsigned char)text[length - 1])) length--;
  if (length >= capacity) gyre_fatal("%s=%.32s... is too long", name, text);
  memcpy(value, text, length);
  value[length] = 0;
  return length > 0;
}

static bool read_setting(const char *name, char value[MAX_SETTING]) {
  return read_text(name, value, MAX_SETTING);
}

// As with a switch, 0 is off. Whoever writes 1 does not want a file of that name.
static const char *read_path(const char *name, char path[PATH_MAX]) {
  if (!read_text(name, path, PATH_MAX) || !strcmp(path, "0")) return nullptr;
  if (!strcmp(path, "1")) gyre_fatal("%s=1 is no switch: give it the name of a file", name);
  return path;
}

static const char *copy_path(const char *member, const char *path, char copy[PATH_MAX]) {
  if (!path || !*path) return nullptr;
  if (strlen(path) >= PATH_MAX) gyre_fatal("gyre_options.%s is too long", member);
  return memmove(copy, path, strlen(path) + 1);
}

static bool read_switch(const char *name) {
  char value[MAX_SETTING];
  if (!read_setting(name, value) || !strcmp(value, "0")) return false;
  if (strcmp(value, "1") != 0) gyre_fatal("%s=%s is neither 0 nor 1", name, value);
  return true;
}

static size_t read_size(const char *name) {
  char value[MAX_SETTING];
  if (!read_setting(name, value)) return 0;
  const char *at = value;
  double size = 0, place = 1;
  for (; isdigit((unsigned char)*at); at++) size = size * 10 + (*at - '0');
  if (at > value && *at == '.') {
    for (at++; isdigit((unsigned char)*at); at++) size += (*at - '0') * (place /= 10);
  }
  bool has_number = at > value;
  while (*at == ' ') at++;
  static const char units[] = "KMGT";
  const char *unit = *at ? strchr(units, toupper((unsigned char)*at)) : nullptr;
  if (unit) {
    size *= (double)(KIB << 10 * (unit - units));
    at += strcasecmp(at + 1, "iB") == 0 ? 2 : 1;
  }
  if (!has_number || (*at && strcasecmp(at, "B") != 0) || size >= 0x1p63) {
    gyre_fatal("%s=%s is not a size, such as 512M or 1.5G", name, value);
  }
  if (size < MIN_HEAP) gyre_fatal("%s=%s is less than the smallest heap, 1M", name, value);
  return (size_t)size;
}

gyre_plan_id gyre_chosen_plan(void) {
  if (gyre_settings.plan) return gyre_settings.plan;
  char value[MAX_SETTING];
  if (!read_setting("GYRE_PLAN", value)) return GYRE_PLAN_CONCURRENT;
  for (size_t plan = GYRE_PLAN_CONCURRENT; plan < COUNT_OF(gyre_plan_names); plan++) {
    if (!strcasecmp(value, gyre_plan_names[plan])) return (gyre_plan_id)plan;
  }
  gyre_fatal("GYRE_PLAN=%s is not concurrent, generational or conservative", value);
}

static void check_tagging(const gyre_tagging *tagging) {
  if (!tagging->tag_mask && !tagging->reference_tag && !tagging->address_mask) return;
  const uintptr_t address_bits = ((uintptr_t)1 << 47) - GYRE_GRANULE;
  if (~tagging->address_mask & address_bits) {
    gyre_fatal("gyre_options.tagging.address_mask must keep bits 4 to 46");
  }
  if (tagging->tag_mask & address_bits) {
    gyre_fatal("gyre_options.tagging.tag_mask must leave out bits 4 to 46");
  }
  if (tagging->reference_tag & (~tagging->tag_mask | tagging->address_mask)) {
    gyre_fatal("gyre_options.tagging.reference_tag must lie in tag_mask and outside address_mask");
  }
}

void gyre_configure(const gyre_options *options) {
  if (LOAD(&fixed)) gyre_fatal("gyre_configure was called after Gyre had started");
  if ((size_t)options->plan >= COUNT_OF(gyre_plan_names)) {
    gyre_fatal("gyre_options.plan is %d, which is no plan", (int)options->plan);
  }
  if (options->max_heap && options->max_heap < MIN_HEAP) {
    gyre_fatal("gyre_options.max_heap is %zu, less than the smallest heap, 1M", options->max_heap);
  }
  check_tagging(&options->tagging);
  gyre_settings = *options;
  gyre_settings.trace = copy_path("trace", options->trace, trace_path);
  gyre_settings.snapshot = copy_path("snapshot", options->snapshot, snapshot_path);
}

void gyre_fix_settings(void) {
  gyre_options *settings = &gyre_settings;
  settings->plan = gyre_chosen_plan();
  if (!settings->max_heap) settings->max_heap = read_size("GYRE_MAX_HEAP");
  // The rest is left for the side tables and for the program's other memory.
  if (!settings->max_heap) settings->max_heap = gyre_usable_memory() / 5 * 4;
  settings->max_heap = min_size(settings->max_heap, MAX_HEAP);
  settings->stress |= read_switch("GYRE_STRESS");
  settings->verify |= read_switch("GYRE_VERIFY");
  settings->log |= read_switch("GYRE_LOG");
  if (!settings->snapshot) settings->snapshot = read_path("GYRE_SNAPSHOT", snapshot_path);
  if (!settings->trace) settings->trace = read_path("GYRE_TRACE", trace_path);
  if (settings->snapshot || settings->trace) gyre_claim_paths();
  if (!settings->tagging.address_mask) {
    settings->tagging = (gyre_tagging){.tag_mask = GYRE_GRANULE - 1, .address_mask = UINTPTR_MAX};
  }
  gyre_cores = gyre_usable_cores();
  STORE(&gyre_counters.started_at, gyre_now());
  STORE(&fixed, true);
}
