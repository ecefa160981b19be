// C11 atomic operations on plain memory, such as the heap and its tables. Where a name gives no
// order, the operation is sequentially consistent.

#ifndef GYRE_CORE_BASE_ATOMIC_H_
#define GYRE_CORE_BASE_ATOMIC_H_

#define LOAD_RELAXED(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define LOAD_ACQUIRE(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define LOAD(place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define STORE_RELAXED(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define STORE_RELEASE(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define STORE(place, value) __atomic_store_n(place, value, __ATOMIC_SEQ_CST)
#define EXCHANGE(place, value) __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST)
#define FETCH_ADD(place, value) __atomic_fetch_add(place, value, __ATOMIC_SEQ_CST)
#define FETCH_SUB(place, value) __atomic_fetch_sub(place, value, __ATOMIC_SEQ_CST)
#define FETCH_OR(place, value) __atomic_fetch_or(place, value, __ATOMIC_SEQ_CST)
#define FETCH_AND(place, value) __atomic_fetch_and(place, value, __ATOMIC_SEQ_CST)
#define FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define FENCE_ACQUIRE() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define FENCE_RELEASE() __atomic_thread_fence(__ATOMIC_RELEASE)

#define COMPARE_AND_SWAP(place, expected, desired)                                   \
  ({                                                                                 \
    typeof(+*(place)) expected_ = (expected);                                        \
    __atomic_compare_exchange_n(place, &expected_, desired, false, __ATOMIC_SEQ_CST, \
                                __ATOMIC_SEQ_CST);                                   \
  })

#endif  // GYRE_CORE_BASE_ATOMIC_H_
