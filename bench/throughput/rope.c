// An editor's text as an immutable rope, with a history of versions to undo to. Each edit replaces
// one piece, and copies the path to it.

#include <string.h>

#include "bench/harness/manager.h"

enum { HISTORY = 256, EDITS_PER_PIECE = 32, MIN_PIECE = 16, MAX_PIECE = 200, EDITS_A_PLACE = 16 };

typedef struct rope {
  FIELD(struct rope) left, right;
  uint64_t length;
  char text[];
} rope;
LAYOUT(rope, left, right);

typedef FIELD(rope) version;

static rope *new_piece(uint64_t *random) {
  uint32_t length = MIN_PIECE + random_below(random, MAX_PIECE);
  rope *piece = NEW_FLEX(rope, length);
  piece->length = length;
  memset(piece->text, 'a' + length % 26, length);
  return piece;
}

static rope *join(rope *left, rope *right) {
  rope *both = NEW(rope);
  both->length = left->length + right->length;
  STORE_FIELD(both->left, left);
  STORE_FIELD(both->right, right);
  return both;
}

static rope *new_text(long pieces, uint64_t *random) {
  if (pieces == 1) return new_piece(random);
  rope *left = new_text(pieces / 2, random);
  return join(left, new_text(pieces - pieces / 2, random));
}

static rope *edit(const rope *text, uint64_t position, uint64_t *random) {
  rope *left = LOAD_FIELD(text->left), *right = LOAD_FIELD(text->right);
  if (!left) return new_piece(random);
  return position < left->length ? join(edit(left, position, random), right)
                                 : join(left, edit(right, position - left->length, random));
}

static uint64_t edit_text(long pieces, [[maybe_unused]] int threads) {
  uint64_t random = 1, sum = 0, cursor = 0;
  version *history = NEW_FIELDS(version, HISTORY);
  rope *text = new_text(pieces, &random);
  for (long i = 0; i < pieces * EDITS_PER_PIECE; i++) {
    if (i % EDITS_A_PLACE == 0) {
      cursor = random_below(&random, text->length);
      STORE_FIELD(history[i / EDITS_A_PLACE % HISTORY], text);
    }
    text = edit(text, cursor + i % EDITS_A_PLACE * MIN_PIECE, &random);
    sum = mix(sum, text->length);
  }
  return sum;
}

WORKLOAD(edit_text, .name = "rope", .part = "throughput", .unit = "pieces",
         .sizes = {500, 10000, 80000})
