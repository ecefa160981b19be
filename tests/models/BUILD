# Spin models of the default plan's protocols, each with the steps that it must not do without.

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")

SWITCHES = {
    "marking_start": [
        "BARRIERS_BEFORE_ROOTS",
        "WAIT_FOR_EARLY_STORES",
        "SHADE_THREAD_ROOTS",
        "SHADE_INCOMING",
        "SHADE_OUTGOING",
        "OLD_STORE_HOLDS",
        "OLD_STORE_TESTS_POLICIES",
    ],
    "marking_end": [
        "FLUSH_IN_ROUND",
        "COMPARE_VERSION",
        "CHECK_POOL_AFTER_VERSION",
        "REOPEN",
        "FILTER_ONCE_CLOSED",
        "RECHECK_MARKED",
        "RECHECK_UNMARKED",
        "DEAD_BIT",
        "SECOND_LOAD",
    ],
    "publishing": [
        "PUBLISH_BEFORE_STORE",
        "PROMOTE_ALL_REACHED",
        "TRACE_IF_ANY_IS_LARGE",
        "OLD_STORE_TESTS_VALUE",
        "VALUE_IN_REGISTER",
        "HIDE_UNFINISHED_OBJECT",
    ],
    "premarking": [
        "PREMARK_AT_SCAN",
        "PREMARK_NEW_BLOCK",
        "PREMARK_ONLY_ONCE_SCANNED",
        "UNMARK_ROOM",
    ],
    "rendezvous": [
        "DEFER_IN_SLOW_PATH",
        "ANSWER_ON_LEAVING",
        "TELL_ON_BLOCKING",
        "LET_SIGNAL_LAND",
        "ONE_SIGNAL_AT_A_TIME",
        "STAY_WHILE_HELD",
        "DEADLINE",
        "SHUT_BY_SWAP",
        "WAIT_FOR_STRAGGLERS",
        "COUNT_STOPS",
    ],
    "relocation": [
        "CLAIM_BY_SWAP",
        "OVERTAKE_IN_SPARE",
        "DECIDE_BY_SWAP",
        "WAIT_FOR_COPIERS",
        "HEAL_BY_SWAP",
        "FOLLOW_WHEN_COMPARING",
    ],
}

[
    sh_test(
        name = model,
        srcs = ["check.sh"],
        args = ["$(location %s.pml)" % model] + switches,
        data = glob(["*.pml"]),
        target_compatible_with = HOST_CONSTRAINTS,
    )
    for model, switches in SWITCHES.items()
]
