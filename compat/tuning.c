// What only tunes libgc, or asks for what Gyre does anyway. Settings are remembered, and no more.

#include "compat/compat.h"

typedef int stop_fn(void);

static int never_stop(void) { return 0; }

VARIABLE(int, dont_expand, 0)
VARIABLE(int, dont_precollect, 0)
VARIABLE(int, full_freq, 19)
VARIABLE(int, no_dls, 0)
VARIABLE(uintptr_t, free_space_divisor, 3)
VARIABLE(uintptr_t, max_retries, 0)
VARIABLE(uintptr_t, non_gc_bytes, 0)
VARIABLE(unsigned long, time_limit, 999999)
SETTING(int, force_unmap_on_gcollect, 0)
SETTING(int, manual_vdb_allowed, 0)
SETTING(int, max_prior_attempts, 1)
SETTING(int, rate, 10)
SETTING(size_t, min_bytes_allocd, 1)
SETTING(uintptr_t, allocd_bytes_per_finalizer, 10000)
SETTING(stop_fn *, stop_func, never_stop)

GYRE_API int GC_use_entire_heap, GC_parallel;

static void do_nothing(void) {}
static int say_no(void) { return 0; }
static void *accept_pointer(void *pointer) { return pointer; }

ALIAS(GC_allow_register_threads, do_nothing);
ALIAS(GC_atfork_child, do_nothing);
ALIAS(GC_atfork_parent, do_nothing);
ALIAS(GC_atfork_prepare, do_nothing);
ALIAS(GC_change_stubborn, do_nothing);
ALIAS(GC_debug_end_stubborn_change, do_nothing);
ALIAS(GC_debug_register_displacement, do_nothing);
ALIAS(GC_deinit, do_nothing);
ALIAS(GC_enable_incremental, do_nothing);
ALIAS(GC_end_stubborn_change, do_nothing);
ALIAS(GC_noop1, do_nothing);
ALIAS(GC_register_altstack, do_nothing);
ALIAS(GC_register_describe_type_fn, do_nothing);
ALIAS(GC_register_displacement, do_nothing);
ALIAS(GC_register_has_static_roots_callback, do_nothing);
ALIAS(GC_set_handle_fork, do_nothing);
ALIAS(GC_set_log_fd, do_nothing);
ALIAS(GC_set_markers_count, do_nothing);
ALIAS(GC_set_time_limit_tv, do_nothing);
ALIAS(GC_start_incremental_collection, do_nothing);
ALIAS(GC_start_mark_threads, do_nothing);
ALIAS(GC_start_performance_measurement, do_nothing);

ALIAS(GC_get_parallel, say_no);
ALIAS(GC_incremental_protection_needs, say_no);
ALIAS(GC_is_incremental_mode, say_no);

ALIAS(GC_clear_stack, accept_pointer);
ALIAS(GC_is_valid_displacement, accept_pointer);
ALIAS(GC_is_visible, accept_pointer);

GYRE_API void GC_ptr_store_and_dirty(const void **word, const void *value) { *word = value; }
ALIAS(GC_debug_ptr_store_and_dirty, GC_ptr_store_and_dirty);
