// Hash tables, with the names of SRFI 69. An object's identity hash survives a move, so a table
// never needs rehashing after a collection.

#include "examples/scheme/eval.h"

// Each bucket is an alist.
enum { TABLE_BUCKETS, TABLE_COUNT, TABLE_IS_STRUCTURAL };
enum { FIRST_BUCKETS = 8, MAX_HASHED_PARTS = 32 };

static uint32_t mix(uint64_t bits) { return (uint32_t)(bits * 0x9e3779b97f4a7c15 >> 32); }

static uint32_t eqv_hash(value v) {
  if (v.bits & IMMEDIATE_BIT) return mix(v.bits);
  return tag_of(v) == TAG_REAL ? hash_bytes(use(v), sizeof(double)) : mix(identity_hash(use(v)));
}

static uint32_t equal_hash(value v, int *budget) {
  if (--*budget < 0) return 0;
  uint32_t hash = 0;
  if (tag_of(v) == TAG_STRING) {
    const string *text = use(v);
    hash = hash_bytes(text->characters, text->length * sizeof(uint32_t));
  } else if (tag_of(v) == TAG_VECTOR) {
    const vector *parts = use(v);
    for (size_t i = 0; i < parts->length && *budget > 0; i++) {
      hash = mix(hash) + equal_hash(get(&parts->items[i]), budget);
    }
  } else if (is_pair(v)) {
    hash = mix(equal_hash(car(v), budget));
    hash += equal_hash(cdr(v), budget);
  } else {
    hash = eqv_hash(v);
  }
  return hash;
}

static value make_table(bool structural) {
  value buckets = tagged(new_vector(FIRST_BUCKETS, NIL), TAG_VECTOR);
  return OBJECT(KIND_TABLE, nullptr, buckets, integer(0), boolean(structural));
}

value new_table(void) { return make_table(false); }

static vector *buckets_of(value table) {
  return use(get(&((object *)as_kind(table, KIND_TABLE))->fields[TABLE_BUCKETS]));
}

static slot *bucket_for(value table, vector *buckets, value key) {
  bool structural = is_true(field(table, TABLE_IS_STRUCTURAL));
  uint32_t hash = structural ? equal_hash(key, &(int){MAX_HASHED_PARTS}) : eqv_hash(key);
  return &buckets->items[(hash ^ hash >> 16) & (buckets->length - 1)];
}

// The slot that holds the key's link of its bucket, or else the bucket's final (). It is a pointer
// into the middle of an object, which is enough to keep that alive and in place.
static slot *find(value table, value key) {
  slot *link = bucket_for(table, buckets_of(table), key);
  bool (*equals)(value, value) = is_true(field(table, TABLE_IS_STRUCTURAL)) ? is_equal : is_eqv;
  for (value rest; is_pair(rest = get(link)) && !equals(car(car(rest)), key);) {
    link = &as_pair(rest)->cdr;
  }
  return link;
}

static int64_t add_to_count(value table, int change) {
  int64_t count = integer_of(field(table, TABLE_COUNT)) + change;
  set_field(table, TABLE_COUNT, integer(count));
  return count;
}

static void grow(value table) {
  vector *old = buckets_of(table), *buckets = new_vector(2 * old->length, NIL);
  for (size_t i = 0; i < old->length; i++) {
    for (value link = get(&old->items[i]), next; is_pair(link); link = next) {
      next = cdr(link);
      slot *bucket = bucket_for(table, buckets, car(car(link)));
      set(&as_pair(link)->cdr, get(bucket));
      set(bucket, link);
    }
  }
  set_field(table, TABLE_BUCKETS, tagged(buckets, TAG_VECTOR));
}

value table_get(value table, value key) {
  value link = get(find(table, key));
  return is_pair(link) ? cdr(car(link)) : NOTHING;
}

void table_set(value table, value key, value content) {
  slot *place = find(table, key);
  value link = get(place);
  if (is_pair(link)) return set(&as_pair(car(link))->cdr, content);
  set(place, cons(cons(key, content), NIL));
  if ((size_t)add_to_count(table, 1) > buckets_of(table)->length) grow(table);
}

static value get_or(value table, value key, value fallback) {
  value found = table_get(table, key);
  return is(found, NOTHING) ? fallback : found;
}

static value get_or_call(value table, value key, const value *thunk) {
  value found = table_get(table, key);
  if (!is(found, NOTHING)) return found;
  if (!thunk) reject("key that is in the table", key);
  return apply(*thunk, nullptr, 0);
}

static value update(const value *args, value old) {
  table_set(args[0], args[1], CALL(args[2], old));
  return UNSPECIFIED;
}

static value gather(value table, value (*select)(value entry)) {
  const vector *buckets = buckets_of(table);
  value list = NIL;
  for (size_t i = 0; i < buckets->length; i++) {
    FOR_EACH(rest, get(&buckets->items[i])) list = cons(select(car(rest)), list);
  }
  return list;
}

static value copy_entry(value entry) { return cons(car(entry), cdr(entry)); }

PRIMITIVE("make-hash-table", 0, 1) {
  if (!count || is(*args, builtin("equal?")) || is(*args, builtin("string=?"))) {
    return make_table(true);
  }
  if (is(*args, builtin("eq?")) || is(*args, builtin("eqv?"))) return make_table(false);
  reject("choice of eq?, eqv?, equal? and string=?", *args);
}

PRIMITIVE("hash-table?", 1, 1) { return boolean(is_kind(args[0], KIND_TABLE)); }
PRIMITIVE("hash-table-exists?", 2, 2) { return boolean(is_pair(get(find(args[0], args[1])))); }
PRIMITIVE("hash-table-ref/default", 3, 3) { return get_or(args[0], args[1], args[2]); }
PRIMITIVE("hash-table-keys", 1, 1) { return gather(args[0], car); }
PRIMITIVE("hash-table-values", 1, 1) { return gather(args[0], cdr); }
PRIMITIVE("hash-table->alist", 1, 1) { return gather(args[0], copy_entry); }

PRIMITIVE("hash-table-size", 1, 1) {
  as_kind(args[0], KIND_TABLE);
  return field(args[0], TABLE_COUNT);
}

PRIMITIVE("hash-table-ref", 2, 3) {
  return get_or_call(args[0], args[1], count > 2 ? &args[2] : nullptr);
}

PRIMITIVE("hash-table-set!", 3, 3) {
  table_set(args[0], args[1], args[2]);
  return UNSPECIFIED;
}

PRIMITIVE("hash-table-update!", 3, 4) {
  return update(args, get_or_call(args[0], args[1], count > 3 ? &args[3] : nullptr));
}

PRIMITIVE("hash-table-update!/default", 4, 4) {
  return update(args, get_or(args[0], args[1], args[3]));
}

PRIMITIVE("hash-table-delete!", 2, 2) {
  slot *place = find(args[0], args[1]);
  if (is_pair(get(place))) {
    set(place, cdr(get(place)));
    add_to_count(args[0], -1);
  }
  return UNSPECIFIED;
}

PRIMITIVE("hash-table-walk", 2, 2) {
  FOR_EACH(rest, gather(args[0], copy_entry)) CALL(args[1], car(car(rest)), cdr(car(rest)));
  return UNSPECIFIED;
}
