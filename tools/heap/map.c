// A picture of the blocks, as SVG. Each cell is a block, or several in a large heap, and is filled
// from the bottom as far as it is live.

#include <inttypes.h>

#include "tools/heap/commands.h"

enum {
  WIDTH = 1024,
  LEFT = 96,
  RIGHT = 20,
  GRID_TOP = 108,
  LINE = 20,
  MIN_COLUMNS = 32,
  MAX_COLUMNS = 128,
  MAX_CELLS = MAX_COLUMNS * 96,
  MAX_NAME_CHARACTERS = 48,
  LEGEND_PITCH = 196,
  BAR_WIDTH = 380,
};

typedef enum { LIVE, PINNED, LARGE, FREE, RETURNED, STATE_COUNT } state;

static const struct {
  const char *name, *label, *colour, *tint;
} states[STATE_COUNT] = {
    [LIVE] = {"live", "live", "#2f6db5", "#cfe0f3"},
    [PINNED] = {"pinned", "pinned", "#e07000", "#fbd9b0"},
    [LARGE] = {"large", "large", "#2a8c6a", "#c9e8dc"},
    [FREE] = {"free", "free", "#c4c7cc", "#c4c7cc"},
    [RETURNED] = {"returned", "not in memory", "#f2f3f5", "#f2f3f5"},
};

typedef struct {
  uint64_t live;
  bool pinned;
  uint32_t type;  // The one with most of the bytes, if there is such a one.
  uint64_t lead;
} block;

// In UTF-8, each byte of a character but its first has 10 as its top bits.
static void print_escaped(const char *text, size_t max_characters) {
  for (size_t shown = 0; *text; text++) {
    if ((*text & 0xc0) != 0x80 && shown++ == max_characters) {
      fputs("...", stdout);
      return;
    }
    if (strchr("<>&\"'", *text)) {
      printf("&#%d;", *text);
    } else {
      putchar(*text);
    }
  }
}

static void print_text(int x, int y, const char *attributes, const char *text,
                       size_t max_characters) {
  printf("<text x=\"%d\" y=\"%d\"%s>", x, y, attributes);
  print_escaped(text, max_characters);
  puts("</text>");
}

static void print_box(int x, double y, double width, double height, const char *colour) {
  printf("<rect x=\"%d\" y=\"%g\" width=\"%g\" height=\"%g\" fill=\"%s\"/>", x, y, width, height,
         colour);
}

// Boyer and Moore's majority vote, by weight.
static void vote(block *self, uint32_t type, uint64_t bytes) {
  if (self->type != type && self->lead < bytes) {
    *self = (block){self->live, self->pinned, type, bytes - self->lead};
  } else {
    self->lead += self->type == type ? bytes : -bytes;
  }
}

static block *survey(const typed_heap *typed) {
  const snapshot *heap = typed->heap;
  block *blocks = NEW(block, heap->blocks.count);
#define BLOCK_OF(index) blocks[(heap->objects[index].address - heap->base) / heap->block_size]
  for (size_t i = 0; i < heap->roots.count; i++) {
    BLOCK_OF(heap->roots.at[i].object).pinned |= heap->roots.at[i].pins;
  }
  for (uint32_t i = 0; i < heap->object_count; i++) {
    if (heap->objects[i].flags & OBJECT_IMMOVABLE) BLOCK_OF(i).pinned = true;
    FOR_EACH_EDGE(each, heap, i) {
      if (each->kind == EDGE_AMBIGUOUS) BLOCK_OF(each->target).pinned = true;
    }
    uint64_t at = heap->objects[i].address - heap->base, end = at + heap->objects[i].size;
    for (uint64_t number = at / heap->block_size, next; at < end; at = next, number++) {
      next = (number + 1) * heap->block_size < end ? (number + 1) * heap->block_size : end;
      blocks[number].live += next - at;
      vote(&blocks[number], type_of(typed, i), next - at);
    }
  }
  return blocks;
}

// A block with nothing live in it is as good as free.
static state state_of(const snapshot *heap, const block *blocks, size_t number) {
  uint8_t use = heap->blocks.at[number];
  if (!blocks[number].live) return use == USE_RETURNED || use == USE_EVACUATED ? RETURNED : FREE;
  return use == USE_LARGE ? LARGE : blocks[number].pinned ? PINNED : LIVE;
}

typedef struct {
  size_t blocks;  // Up to the last that is in memory.
  size_t per_cell, columns, rows;
  int pitch;
} grid;

static grid plan_grid(const snapshot *heap, const block *blocks) {
  grid self = {heap->blocks.count, 1, .columns = MIN_COLUMNS};
  while (self.blocks > 1 && state_of(heap, blocks, self.blocks - 1) == RETURNED) self.blocks--;
  while (self.blocks > MAX_CELLS * self.per_cell) self.per_cell *= 2;
  size_t cells = (self.blocks + self.per_cell - 1) / self.per_cell;
  while (self.columns < MAX_COLUMNS && 4 * cells > 3 * self.columns * self.columns)
    self.columns *= 2;
  self.rows = (cells + self.columns - 1) / self.columns;
  self.pitch = WIDTH / (int)self.columns;
  self.blocks = self.rows * self.columns * self.per_cell;
  if (self.blocks > heap->blocks.count) self.blocks = heap->blocks.count;
  return self;
}

// A cell of several blocks is pinned if any is, and otherwise what most of those in use are.
static void print_cell(const typed_heap *typed, const block *blocks, grid layout, size_t cell) {
  const snapshot *heap = typed->heap;
  size_t first = cell * layout.per_cell, counts[STATE_COUNT] = {};
  block sum = {};
  for (size_t i = first; i < first + layout.per_cell && i < layout.blocks; i++) {
    counts[state_of(heap, blocks, i)]++;
    sum.live += blocks[i].live;
    vote(&sum, blocks[i].type, blocks[i].lead);
  }
  state shown = counts[PINNED] ? PINNED
                : sum.live     ? (counts[LARGE] > counts[LIVE] ? LARGE : LIVE)
                : counts[FREE] ? FREE
                               : RETURNED;
  int x = LEFT + (int)(cell % layout.columns) * layout.pitch, side = layout.pitch - 1;
  int y = GRID_TOP + (int)(cell / layout.columns) * layout.pitch;
  printf("<g class=\"%s\"><title>%#" PRIx64 ": %s", states[shown].name,
         heap->base + first * heap->block_size, states[shown].label);
  if (sum.live) {
    printf(", %s, with ", size_text(sum.live));
    print_escaped(typed->types.at[sum.type].name, MAX_NAME_CHARACTERS);
  }
  fputs("</title>", stdout);
  int height = (int)((double)sum.live / (double)(layout.per_cell * heap->block_size) * side + 0.5);
  if (sum.live && !height) height = 1;
  if (height < side) print_box(x, y, side, side, states[shown].tint);
  if (height) print_box(x, y + side - height, side, height, states[shown].colour);
  puts("</g>");
}

static void print_legend(const snapshot *heap, const block *blocks) {
  size_t counts[STATE_COUNT] = {};
  for (size_t i = 0; i < heap->blocks.count; i++) counts[state_of(heap, blocks, i)]++;
  for (state each = 0; each < STATE_COUNT; each++) {
    int x = LEFT + (int)each * LEGEND_PITCH, y = GRID_TOP - 28;
    print_box(x, y, 14, 14, states[each].tint);
    print_box(x, y + 6, 14, 8, states[each].colour);
    print_text(x + 20, y + 12, "",
               format("%s: %s", states[each].label, counted(counts[each], "block")), SIZE_MAX);
  }
}

static void print_type_bars(const typed_heap *typed, const uint32_t *order, size_t count, int top) {
  for (size_t i = 0; i < count; i++) {
    const type_total *type = &typed->types.at[order[i]];
    int y = top + (int)i * LINE;
    double width = (double)type->bytes / (double)typed->types.at[order[0]].bytes * BAR_WIDTH;
    print_text(LEFT - 8, y + 12, " text-anchor=\"end\"", size_text(type->bytes), SIZE_MAX);
    print_box(LEFT, y + 1, width < 1 ? 1 : width, 13, "#6b7785");
    print_text(LEFT + (int)width + 8, y + 12, "", type->name, MAX_NAME_CHARACTERS);
  }
}

void print_map(const typed_heap *typed, size_t top) {
  const snapshot *heap = typed->heap;
  block *blocks = survey(typed);
  grid layout = plan_grid(heap, blocks);
  uint32_t *order = types_by_size(typed);
  size_t bars = 0;
  while (bars < top && bars < typed->types.count && typed->types.at[order[bars]].count) bars++;
  int bars_top = GRID_TOP + (int)layout.rows * layout.pitch + LINE;
  int width = LEFT + WIDTH + RIGHT, height = bars_top + ((int)bars + 1) * LINE;
  printf(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n",
      width, height, width, height);
  print_box(0, 0, width, height, "#fff");
  print_text(LEFT, 32, " font-size=\"17\" font-weight=\"bold\"", describe_process(heap), 96);
  print_text(
      LEFT, 56, "",
      format("%s live in %s. A cell is %s, filled as far as it is live.", size_text(heap->bytes),
             counted(heap->object_count, "object"), size_text(layout.per_cell * heap->block_size)),
      SIZE_MAX);
  print_legend(heap, blocks);
  for (size_t row = 0; row < layout.rows; row += layout.columns / (layout.pitch < 32 ? 16 : 32)) {
    print_text(LEFT - 8, GRID_TOP + (int)row * layout.pitch + 10,
               " text-anchor=\"end\" fill=\"#666\"",
               size_text(row * layout.columns * layout.per_cell * heap->block_size), SIZE_MAX);
  }
  for (size_t cell = 0; cell * layout.per_cell < layout.blocks; cell++) {
    print_cell(typed, blocks, layout, cell);
  }
  print_type_bars(typed, order, bars, bars_top);
  puts("</svg>");
  free(order);
  free(blocks);
}
