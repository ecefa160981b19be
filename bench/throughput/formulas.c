// Symbolic differentiation: random formulas are derived twice, measured and thrown away.

#include "bench/harness/manager.h"

enum { DEPTH = 6 };
typedef enum { CONSTANT, VARIABLE, SUM, PRODUCT } operation;

typedef struct formula {
  FIELD(struct formula) left, right;
  operation kind;
  uint32_t value;
} formula;
LAYOUT(formula, left, right);

static formula *make(operation kind, uint32_t value, formula *left, formula *right) {
  formula *made = NEW(formula);
  made->kind = kind;
  made->value = value;
  STORE_FIELD(made->left, left);
  STORE_FIELD(made->right, right);
  return made;
}

static formula *random_formula(uint64_t *random, int depth) {
  uint32_t choice = next_random(random);
  if (!depth || choice % 8 == 0)
    return make(choice & 8 ? CONSTANT : VARIABLE, choice, nullptr, nullptr);
  formula *left = random_formula(random, depth - 1);
  return make(choice & 8 ? SUM : PRODUCT, 0, left, random_formula(random, depth - 1));
}

// Nothing is shared, so that freeing by hand is simple.
static formula *copy(const formula *from) {
  if (!from) return nullptr;
  return make(from->kind, from->value, copy(LOAD_FIELD(from->left)), copy(LOAD_FIELD(from->right)));
}

static formula *derive(const formula *from) {
  if (from->kind < SUM) return make(CONSTANT, from->kind == VARIABLE, nullptr, nullptr);
  const formula *left = LOAD_FIELD(from->left), *right = LOAD_FIELD(from->right);
  if (from->kind == SUM) return make(SUM, 0, derive(left), derive(right));
  return make(SUM, 0, make(PRODUCT, 0, derive(left), copy(right)),
              make(PRODUCT, 0, copy(left), derive(right)));
}

static uint64_t evaluate_and_free(formula *done, uint64_t x) {
  uint64_t value = done->kind == CONSTANT ? done->value : x;
  if (done->kind >= SUM) {
    uint64_t left = evaluate_and_free(LOAD_FIELD(done->left), x);
    uint64_t right = evaluate_and_free(LOAD_FIELD(done->right), x);
    value = done->kind == SUM ? left + right : left * right;
  }
  FREE(done);
  return value;
}

static uint64_t formulas(long count, [[maybe_unused]] int threads) {
  uint64_t random = 1, sum = 0;
  for (long i = 0; i < count; i++) {
    formula *original = random_formula(&random, DEPTH), *first = derive(original);
    sum = mix(sum, evaluate_and_free(derive(first), i));
    sum = mix(sum, evaluate_and_free(first, i) + evaluate_and_free(original, i));
  }
  return sum;
}

WORKLOAD(formulas, .name = "formulas", .part = "throughput", .unit = "formulas",
         .sizes = {200, 3000, 25000})
