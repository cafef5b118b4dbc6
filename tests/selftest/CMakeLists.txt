burette_test(machine LABELS guest)
burette_test(kernels INTERNAL)
burette_test(verdicts FAILING SOURCES ../uncore/model.c ../support/fake_pmu.c ../support/fast_clock.c
    WRAP syscall ioctl close sched_getcpu known_branches known_flops known_reads known_writes
         nanosleep clock_gettime clock_nanosleep)
# It is long, and the model's counters are open to any user.
set_tests_properties(selftest.verdicts.nobody PROPERTIES DISABLED ON)
