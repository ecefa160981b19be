// Finds an instruction's memory operand: prefixes, an opcode, then ModRM and perhaps SIB.

#include "arch/access.h"

enum { MAX_PREFIXES = 14, RSP = 4, RBP = 5, RSI = 6, RDI = 7 };
enum { MAP_ONE_BYTE, MAP_0F, MAP_0F38, MAP_0F3A };

typedef struct {
  const uint8_t *next;  // The first byte that is not decoded yet.
  int map;
  uint8_t opcode;
  bool vector;     // VEX or EVEX.
  int base_high;   // 0 or 8: the B bit of REX, VEX or EVEX.
  int index_high;  // 0 or 8: the X bit.
} instruction_head;

// The opcodes that can access memory through ModRM, a row for each high digit. Left out are those
// with no ModRM, and those that only compute an address: lea, prefetches and hints.
static const char one_byte_accesses[16][17] = {
    "xxxx....xxxx....",  // 0
    "xxxx....xxxx....",  // 1
    "xxxx....xxxx....",  // 2
    "xxxx....xxxx....",  // 3
    "................",  // 4
    "................",  // 5
    "...x.....x.x....",  // 6
    "................",  // 7
    "xx.xxxxxxxxxx.xx",  // 8
    "................",  // 9
    "................",  // a
    "................",  // b
    "xx....xx........",  // c
    "xxxx....xxxxxxxx",  // d
    "................",  // e
    "......xx......xx",  // f
};
static const char map_0f_accesses[16][17] = {
    "xxxx............",  // 0
    "xxxxxxxx........",  // 1
    "........xxxxxxxx",  // 2
    "................",  // 3
    "xxxxxxxxxxxxxxxx",  // 4
    "xxxxxxxxxxxxxxxx",  // 5
    "xxxxxxxxxxxxxxxx",  // 6
    "xxxxxxx.....xxxx",  // 7
    "................",  // 8
    "xxxxxxxxxxxxxxxx",  // 9
    "...xxx.....xxxxx",  // a
    "xxxxxxxxx.xxxxxx",  // b
    "xxxxxxxx........",  // c
    "xxxxxxxxxxxxxxxx",  // d
    "xxxxxxxxxxxxxxxx",  // e
    "xxxxxxxxxxxxxxx.",  // f
};

static bool is_rex(uint8_t byte) { return (byte & 0xf0) == 0x40; }

// Lock, repeat, operand size and the null segments. After the others (fs, gs, address size) a
// register is not the whole address, so they are treated as unknown opcodes.
static bool is_neutral_prefix(uint8_t byte) {
  return byte == 0xf0 || byte == 0xf2 || byte == 0xf3 || byte == 0x66 || (byte & 0xe7) == 0x26;
}

static void read_prefixes(instruction_head *head) {
  for (int i = 0; i < MAX_PREFIXES; i++, head->next++) {
    uint8_t byte = *head->next;
    if (!is_rex(byte) && !is_neutral_prefix(byte)) return;
    uint8_t rex = is_rex(byte) ? byte : 0;  // It counts only as the last prefix.
    head->base_high = bits(rex, 0, 0) * 8;
    head->index_high = bits(rex, 1, 1) * 8;
  }
}

// Three-byte VEX and EVEX begin alike: inverted R, X and B bits, then the map.
static void read_long_vector_prefix(instruction_head *head, int map_bits, int length) {
  uint8_t payload = head->next[1];
  head->vector = true;
  head->base_high = bits(payload, 5, 5) ? 0 : 8;
  head->index_high = bits(payload, 6, 6) ? 0 : 8;
  head->map = bits(payload, map_bits - 1, 0);
  head->next += length;
}

static void read_opcode(instruction_head *head) {
  switch (*head->next) {
    case 0x0f:
      head->next++;
      head->map = *head->next == 0x38 ? MAP_0F38 : *head->next == 0x3a ? MAP_0F3A : MAP_0F;
      if (head->map != MAP_0F) head->next++;
      break;
    case 0xc5:
      head->vector = true;
      head->map = MAP_0F;
      head->next += 2;
      break;
    case 0xc4:
      read_long_vector_prefix(head, 5, 3);
      break;
    case 0x62:
      read_long_vector_prefix(head, 3, 4);
      break;
    default:
      break;
  }
  head->opcode = *head->next++;
}

static bool can_access_memory(const instruction_head *head) {
  if (head->vector) return head->map != MAP_0F || head->opcode != 0x77;  // vzeroupper
  if (head->map > MAP_0F) return true;
  const char (*table)[17] = head->map == MAP_0F ? map_0f_accesses : one_byte_accesses;
  return table[head->opcode >> 4][head->opcode & 15] == 'x';
}

// Gathers and scatters, whose index is a vector register.
static bool has_vector_index(const instruction_head *head) {
  int group = head->opcode & 0xfc;
  return head->vector && head->map == MAP_0F38 && (group == 0x90 || group == 0xa0);
}

// testb $0, (base), which needs a zero displacement with rbp and r13.
static bool is_use(const instruction_head *head, uint8_t modrm) {
  if (head->map != MAP_ONE_BYTE || head->opcode != 0xf6 || bits(modrm, 5, 3) != 0) return false;
  int mod = bits(modrm, 7, 6);
  return head->next[0] == 0 && (mod == 0 || (mod == 1 && head->next[1] == 0));
}

// movs and cmps stay unknown: they have two addresses, and either may be the one that faulted.
static gyre_access decode_string_operation(const instruction_head *head) {
  enum { STOS = 0xaa, LODS = 0xac, SCAS = 0xae };
  int operation = head->map == MAP_ONE_BYTE ? head->opcode & ~1 : 0;
  if (operation == STOS || operation == SCAS) return ordinary_access(RDI, NO_REGISTER);
  return operation == LODS ? ordinary_access(RSI, NO_REGISTER) : unknown_access();
}

gyre_access gyre_arch_decode(const void *instruction) {
  instruction_head head = {.next = instruction};
  read_prefixes(&head);
  read_opcode(&head);
  if (!can_access_memory(&head)) return decode_string_operation(&head);

  uint8_t modrm = *head.next++;
  int mod = bits(modrm, 7, 6);
  if (mod == 3) return unknown_access();  // A register operand.

  int base = bits(modrm, 2, 0);
  int index = NO_REGISTER;
  if (base == RSP) {  // A SIB byte follows.
    uint8_t sib = *head.next++;
    base = bits(sib, 2, 0);
    index = bits(sib, 5, 3) + head.index_high;
    if (index == RSP || has_vector_index(&head)) index = NO_REGISTER;
  }
  if (mod == 0 && base == RBP) {  // No base: absolute, or relative to rip.
    return index == NO_REGISTER ? unknown_access() : ordinary_access(NO_REGISTER, index);
  }
  base += head.base_high;
  if (index == NO_REGISTER && is_use(&head, modrm)) return use_access(base);
  return ordinary_access(base, index);
}
