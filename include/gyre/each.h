// GYRE_EACH(f, T, members...) is f(T, member) for each of up to 32 members.

#ifndef GYRE_EACH_H_
#define GYRE_EACH_H_

#include <gyre/context.h>

#define GYRE_EACH(f, ...) GYRE_JOIN(GYRE_EACH_, GYRE_EACH_COUNT(__VA_ARGS__))(f, __VA_ARGS__, end)
#define GYRE_EACH_COUNT(...)                                                                      \
  GYRE_EACH_PICK(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, \
                 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, end)
#define GYRE_EACH_PICK(_0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
                       _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, \
                       _32, count, ...)                                                           \
  count

#define GYRE_EACH_0(f, T, ...)
#define GYRE_EACH_1(f, T, member, ...) f(T, member) GYRE_EACH_0(f, T, __VA_ARGS__)
#define GYRE_EACH_2(f, T, member, ...) f(T, member) GYRE_EACH_1(f, T, __VA_ARGS__)
#define GYRE_EACH_3(f, T, member, ...) f(T, member) GYRE_EACH_2(f, T, __VA_ARGS__)
#define GYRE_EACH_4(f, T, member, ...) f(T, member) GYRE_EACH_3(f, T, __VA_ARGS__)
#define GYRE_EACH_5(f, T, member, ...) f(T, member) GYRE_EACH_4(f, T, __VA_ARGS__)
#define GYRE_EACH_6(f, T, member, ...) f(T, member) GYRE_EACH_5(f, T, __VA_ARGS__)
#define GYRE_EACH_7(f, T, member, ...) f(T, member) GYRE_EACH_6(f, T, __VA_ARGS__)
#define GYRE_EACH_8(f, T, member, ...) f(T, member) GYRE_EACH_7(f, T, __VA_ARGS__)
#define GYRE_EACH_9(f, T, member, ...) f(T, member) GYRE_EACH_8(f, T, __VA_ARGS__)
#define GYRE_EACH_10(f, T, member, ...) f(T, member) GYRE_EACH_9(f, T, __VA_ARGS__)
#define GYRE_EACH_11(f, T, member, ...) f(T, member) GYRE_EACH_10(f, T, __VA_ARGS__)
#define GYRE_EACH_12(f, T, member, ...) f(T, member) GYRE_EACH_11(f, T, __VA_ARGS__)
#define GYRE_EACH_13(f, T, member, ...) f(T, member) GYRE_EACH_12(f, T, __VA_ARGS__)
#define GYRE_EACH_14(f, T, member, ...) f(T, member) GYRE_EACH_13(f, T, __VA_ARGS__)
#define GYRE_EACH_15(f, T, member, ...) f(T, member) GYRE_EACH_14(f, T, __VA_ARGS__)
#define GYRE_EACH_16(f, T, member, ...) f(T, member) GYRE_EACH_15(f, T, __VA_ARGS__)
#define GYRE_EACH_17(f, T, member, ...) f(T, member) GYRE_EACH_16(f, T, __VA_ARGS__)
#define GYRE_EACH_18(f, T, member, ...) f(T, member) GYRE_EACH_17(f, T, __VA_ARGS__)
#define GYRE_EACH_19(f, T, member, ...) f(T, member) GYRE_EACH_18(f, T, __VA_ARGS__)
#define GYRE_EACH_20(f, T, member, ...) f(T, member) GYRE_EACH_19(f, T, __VA_ARGS__)
#define GYRE_EACH_21(f, T, member, ...) f(T, member) GYRE_EACH_20(f, T, __VA_ARGS__)
#define GYRE_EACH_22(f, T, member, ...) f(T, member) GYRE_EACH_21(f, T, __VA_ARGS__)
#define GYRE_EACH_23(f, T, member, ...) f(T, member) GYRE_EACH_22(f, T, __VA_ARGS__)
#define GYRE_EACH_24(f, T, member, ...) f(T, member) GYRE_EACH_23(f, T, __VA_ARGS__)
#define GYRE_EACH_25(f, T, member, ...) f(T, member) GYRE_EACH_24(f, T, __VA_ARGS__)
#define GYRE_EACH_26(f, T, member, ...) f(T, member) GYRE_EACH_25(f, T, __VA_ARGS__)
#define GYRE_EACH_27(f, T, member, ...) f(T, member) GYRE_EACH_26(f, T, __VA_ARGS__)
#define GYRE_EACH_28(f, T, member, ...) f(T, member) GYRE_EACH_27(f, T, __VA_ARGS__)
#define GYRE_EACH_29(f, T, member, ...) f(T, member) GYRE_EACH_28(f, T, __VA_ARGS__)
#define GYRE_EACH_30(f, T, member, ...) f(T, member) GYRE_EACH_29(f, T, __VA_ARGS__)
#define GYRE_EACH_31(f, T, member, ...) f(T, member) GYRE_EACH_30(f, T, __VA_ARGS__)
#define GYRE_EACH_32(f, T, member, ...) f(T, member) GYRE_EACH_31(f, T, __VA_ARGS__)

#endif  // GYRE_EACH_H_
