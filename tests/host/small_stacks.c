/* Every exported function, with good arguments and with bad ones, on 16 KB of stack. */
#include "host/fiber.h"
#include "host/host.h"

#include <burette/automatic.h>
#include <burette/job.h>
#include <math.h>
#include <sys/stat.h>

/* What Fortran programs call, which no C header declares. */
void likwid_markerinit_(void);
void likwid_markerthreadinit_(void);
void likwid_markernextgroup_(void);
void likwid_markerclose_(void);
void likwid_markerregisterregion_(const char *tag, size_t length);
void likwid_markerstartregion_(const char *tag, size_t length);
void likwid_markerstopregion_(const char *tag, size_t length);
void likwid_markerresetregion_(const char *tag, size_t length);
void likwid_markergetregion_(const char *tag, int *nr_events, double *events, double *time,
                             int *count, size_t length);
void likwid_markerwritefile_(const char *path, size_t length);

enum { ALL_CALLS = -1, NO_CALL = -2 };

static int chosen_call, call_count;
static char called[16384];
static const char *wrong_answer;

/* A crash leaves the name of its call as the last line on stderr. */
static bool is_chosen(const char *line)
{
    const int number = call_count++;
    if (chosen_call == NO_CALL)
        strncat(called, line, sizeof called - strlen(called) - 1);
    if (chosen_call != ALL_CALLS && chosen_call != number)
        return false;
    return write(STDERR_FILENO, line, strlen(line)) > 0;
}

/* An assertion would need more stack than there is, so a wrong answer is only noted. A call that
 * is made alone lacks what those before it set up, and may fail. */
static void note_answer(bool is_right, const char *call)
{
    if (!is_right && chosen_call == ALL_CALLS && !wrong_answer)
        wrong_answer = call;
}

#define NAME(function) "[" #function "]\n"
#define CALL(function, arguments) (is_chosen(NAME(function)) ? (void)function arguments : (void)0)
#define KEEP(variable, function, arguments) \
    (is_chosen(NAME(function)) ? (void)((variable) = function arguments) : (void)0)
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXPECT(function, arguments, test)                                                   \
    (is_chosen(NAME(function)) ? note_answer(function arguments test, #function #arguments) \
                               : (void)0)
// NOLINTEND(bugprone-macro-parentheses)

/* The arguments are static, so that the stack is left to the library. */
static int cpus[1], list[64], event_count, calls;
static const int bad_cpus[] = {-7};
static double events[8], seconds, watts;
static char long_text[6000];

static void call_markers(void)
{
    EXPECT(likwid_markerStartRegion, ("first"), == 0);
    CALL(likwid_markerInit, ());
    CALL(likwid_markerThreadInit, ());
    EXPECT(likwid_markerRegisterRegion, ("work"), == 0);
    EXPECT(likwid_markerRegisterRegion, (NULL), < 0);
    EXPECT(likwid_markerStartRegion, ("work"), == 0);
    if (chosen_call == ALL_CALLS)
        spin_cpu_seconds(0.02);
    EXPECT(likwid_markerStartRegion, (long_text), < 0);
    EXPECT(likwid_markerResetRegion, ("work"), < 0);
    EXPECT(burette_marker_declare_work, ("work", 1e6, 1e6), == 0);
    EXPECT(burette_marker_declare_work, ("work", -1, NAN), < 0);
    EXPECT(likwid_markerStopRegion, ("work"), == 0);
    EXPECT(likwid_markerStopRegion, ("work"), < 0);
    EXPECT(likwid_markerStopRegion, ("first"), == 0);
    EXPECT(likwid_markerResetRegion, ("first"), == 0);
    event_count = LENGTH(events);
    CALL(likwid_markerGetRegion, ("work", &event_count, events, &seconds, &calls));
    note_answer(calls == 1, "likwid_markerGetRegion");
    CALL(likwid_markerGetRegion, ("unknown", &event_count, events, &seconds, &calls));
    CALL(burette_marker_event_info, ("work", 0, BURETTE_EVENT_REASON));
    EXPECT(burette_marker_event_info, ("work", 999, BURETTE_EVENT_UNIT), == NULL);
    CALL(burette_marker_coverage, ("work", 0));
    CALL(burette_marker_coverage, ("unknown", -1));
    EXPECT(likwid_markerStartRegion, ("left open"), == 0);
    CALL(likwid_markerNextGroup, ());
    EXPECT(likwid_markerWriteFile, ("markers"), == 0);
    EXPECT(likwid_markerWriteFile, ("no folder/markers"), < 0);
}

static void call_from_fortran(void)
{
    CALL(likwid_markerinit_, ());
    CALL(likwid_markerthreadinit_, ());
    CALL(likwid_markerregisterregion_, ("padded  ", 8));
    CALL(likwid_markerstartregion_, ("padded  ", 8));
    CALL(likwid_markerstartregion_, (long_text, sizeof long_text));
    CALL(likwid_markerstopregion_, ("padded  ", 8));
    CALL(likwid_markerstopregion_, ("padded  ", 8));
    CALL(likwid_markergetregion_, ("padded  ", &event_count, events, &seconds, &calls, 8));
    note_answer(calls == 1, "likwid_markergetregion_");
    CALL(likwid_markerresetregion_, ("padded  ", 8));
    CALL(likwid_markernextgroup_, ());
    CALL(likwid_markerwritefile_, ("fortran ", 8));
    CALL(likwid_markerwritefile_, (long_text, sizeof long_text));
}

static void call_reports(void)
{
    static const BuretteRanks alone = {.size = 1};
    static BuretteResults *results;
    EXPECT(burette_report, ("stderr,a.txt,a.json,a.csv,a.html"), == 0);
    EXPECT(burette_report, ("no folder/a.json"), < 0);
    EXPECT(burette_set_output, ("a.unknown"), < 0);
    EXPECT(burette_last_error, (), != NULL);
    CALL(burette_last_remedy, ());
    EXPECT(burette_set_output, ("stderr,final.json,final.html"), == 0);
    KEEP(results, burette_results_get, ());
    EXPECT(burette_results_run, (results), .region_count > 0);
    EXPECT(burette_results_region, (results, 0), .name != NULL);
    EXPECT(burette_results_region, (results, -1), .name == NULL);
    CALL(burette_results_thread, (results, 1, 0));
    for (int f = 0; f < 3; f++)
        CALL(burette_results_figure, (results, 1, BURETTE_TOTAL, f));
    EXPECT(burette_results_figure, (results, 1, 0, 999), .name == NULL);
    CALL(burette_results_hot_spot, (results, 1, 0));
    CALL(burette_results_number, (results, 1, BURETTE_TOTAL, "imbalance"));
    CALL(burette_results_thread_name, (results, 1, 0));
    CALL(burette_results_finding_count, (results));
    CALL(burette_results_finding, (results, 0));
    EXPECT(burette_set_metadata, ("size", "large"), == 0);
    EXPECT(burette_set_metadata, ("", "large"), < 0);
    EXPECT(burette_results_metadata, (results, "program"), != NULL);
    EXPECT(burette_results_metadata_key, (results, 0), != NULL);
    EXPECT(burette_results_write, (results, "b.json"), == 0);
    EXPECT(burette_results_load, ("a.txt"), == NULL);
    EXPECT(burette_results_compare, (results, "[ab].json"), == NULL); /* Both are its own. */
    EXPECT(burette_results_comparison, (results, 0), .verdict == NULL);
    CALL(burette_results_free, (results));
    EXPECT(burette_job_report, (NULL, NULL, 0, 1), < 0);
    EXPECT(burette_job_report, (&alone, &alone, 0, 1), == 0);
    EXPECT(likwid_markerStartRegion, ("after the job"), == 0);
    EXPECT(likwid_markerStopRegion, ("after the job"), == 0);
    CALL(likwid_markerClose, ());
    CALL(likwid_markerclose_, ());
}

static void call_marker_files(void)
{
    EXPECT(perfmon_readMarkerFile, ("a.json"), < 0);
    EXPECT(perfmon_readMarkerFile, ("markers"), >= 0);
    EXPECT(perfmon_getNumberOfRegions, (), > 0);
    for (int r = 0; r >= -1; r--) {
        CALL(perfmon_getTagOfRegion, (r));
        CALL(perfmon_getGroupOfRegion, (r));
        CALL(perfmon_getEventsOfRegion, (r));
        CALL(perfmon_getMetricsOfRegion, (r));
        CALL(perfmon_getThreadsOfRegion, (r));
        CALL(perfmon_getCpulistOfRegion, (r, LENGTH(list), list));
        CALL(perfmon_getTimeOfRegion, (r, 0));
        CALL(perfmon_getCountOfRegion, (r, 0));
        CALL(perfmon_getResultOfRegionThread, (r, 0, 0));
        CALL(perfmon_getMetricOfRegionThread, (r, 0, 0));
    }
    CALL(perfmon_destroyMarkerResults, ());
}

static void call_with_group(int g)
{
    CALL(perfmon_setupCounters, (g));
    CALL(perfmon_startCounters, ());
    CALL(perfmon_readCounters, ());
    CALL(perfmon_readCountersCpu, (g == 0 ? cpus[0] : -1));
    CALL(perfmon_readGroupCounters, (g));
    CALL(perfmon_readGroupThreadCounters, (g, 0));
    CALL(perfmon_switchActiveGroup, (g + 1));
    CALL(perfmon_stopCounters, ());
    CALL(perfmon_getResult, (g, 0, 0));
    CALL(perfmon_getLastResult, (g, 0, 0));
    CALL(perfmon_getMetric, (g, 0, 0));
    CALL(perfmon_getLastMetric, (g, 0, 0));
    CALL(perfmon_getTimeOfGroup, (g));
    CALL(perfmon_getLastTimeOfGroup, (g));
    CALL(perfmon_getNumberOfEvents, (g));
    CALL(perfmon_getNumberOfMetrics, (g));
    CALL(perfmon_getEventName, (g, 0));
    CALL(perfmon_getCounterName, (g, 0));
    CALL(perfmon_getMetricName, (g, 0));
    CALL(perfmon_getGroupName, (g));
    CALL(perfmon_getGroupInfoShort, (g));
    CALL(perfmon_getGroupInfoLong, (g));
    CALL(burette_perfmon_event_info, (g, 0, 0, BURETTE_EVENT_REASON));
    CALL(burette_perfmon_coverage, (g, 0, 0));
}

static void call_per_cpu(void)
{
    static char **names, **shorts, **longs;
    static int count;
    CALL(perfmon_finalize, ());
    CALL(HPMmode, (99));
    CALL(accessClient_setaccessmode, (ACCESSMODE_PERF));
    CALL(HPMinit, ());
    CALL(HPMaddThread, (cpus[0]));
    CALL(HPMaddThread, (-1));
    CALL(perfmon_setVerbosity, (0));
    CALL(perfmon_init_maps, ());
    EXPECT(perfmon_init, (1, bad_cpus), != 0);
    EXPECT(perfmon_init, (1, cpus), == 0);
    EXPECT(perfmon_addEventSet, ("DEEP"), == 0);
    EXPECT(perfmon_addEventSet, ("task-clock,cycles,GPU_POWER"), == 1);
    CALL(perfmon_addEventSet, ("ENERGY"));
    EXPECT(perfmon_addEventSet, ("no-such-event"), < 0);
    call_with_group(0);
    call_marker_files(); /* now, since their metrics are those of the groups that were added */
    call_with_group(99);
    EXPECT(perfmon_getNumberOfGroups, (), >= 2);
    EXPECT(perfmon_getNumberOfThreads, (), == 1);
    CALL(perfmon_getIdOfActiveGroup, ());
    CALL(burette_perfmon_scope, ());
    KEEP(count, perfmon_getGroups, (&names, &shorts, &longs));
    CALL(perfmon_returnGroups, (count, names, shorts, longs));
    CALL(perfmon_finalize, ());
    CALL(HPMfinalize, ());
}

static void call_machine(void)
{
    static _Alignas(65536) char memory[65536];
    EXPECT(init_configuration, (), == 0);
    EXPECT(get_configuration, (), != NULL);
    CALL(config_setGroupPath, ("."));
    CALL(config_setGroupPath, (long_text));
    CALL(destroy_configuration, ());
    EXPECT(topology_init, (), == 0);
    EXPECT(get_cpuInfo, (), != NULL);
    EXPECT(get_cpuTopology, (), != NULL);
    CALL(print_supportedCPUs, ());
    EXPECT(numa_init, (), == 0);
    EXPECT(get_numaTopology, (), != NULL);
    EXPECT(likwid_getNumberOfNodes, (), > 0);
    CALL(affinity_init, ());
    EXPECT(get_affinityDomains, (), != NULL);
    EXPECT(cpustr_to_cpulist, ("S:scatter@E:N:1", list, LENGTH(list)), > 0);
    EXPECT(cpustr_to_cpulist, ("S99:x", list, LENGTH(list)), <= 0);
    CALL(nodestr_to_nodelist, ("M0", list, LENGTH(list)));
    CALL(nodestr_to_nodelist, ("?", list, LENGTH(list)));
    CALL(sockstr_to_socklist, ("S0", list, LENGTH(list)));
    CALL(sockstr_to_socklist, ("?", list, LENGTH(list)));
    for (int is_bad = 0; is_bad < 2; is_bad++) {
        const int *const set = is_bad ? bad_cpus : cpus;
        CALL(numa_setInterleaved, (set, 1));
        CALL(numa_setMembind, (set, 1));
        CALL(numa_membind, (memory, sizeof memory, -is_bad));
        EXPECT(likwid_pinThread, (*set), == !is_bad);
        CALL(likwid_pinProcess, (*set));
        CALL(affinity_pinThread, (*set));
        CALL(affinity_pinProcess, (*set));
        CALL(affinity_pinProcesses, (1, set));
    }
    /* A real sweep would take most of the machine's memory. */
    CALL(memsweep_domain, (-1));
    CALL(memsweep_threadGroup, (bad_cpus, 1));
    EXPECT(likwid_getProcessorId, (), == cpus[0]);
    EXPECT(affinity_threadGetProcessorId, (), == cpus[0]);
    CALL(affinity_processGetProcessorId, ());
    CALL(affinity_finalize, ());
    CALL(numa_finalize, ());
    CALL(topology_finalize, ());
}

static void call_timer(void)
{
    static TimerData timer;
    CALL(timer_start, (&timer));
    CALL(timer_init, ());
    EXPECT(timer_sleep, (10), == 0);
    CALL(timer_stop, (&timer));
    CALL(timer_print, (&timer));
    CALL(timer_printCycles, (&timer));
    CALL(timer_reset, (&timer));
    CALL(timer_getCpuClock, ());
    CALL(timer_getCycleClock, ());
    CALL(timer_getBaseline, ());
    CALL(timer_getCpuClockCurrent, (cpus[0]));
    CALL(timer_getCpuClockCurrent, (-1));
    CALL(timer_finalize, ());
}

/* The root that these calls see is made up, so that they change nothing on the real machine. */
static void call_sensors(void)
{
    static PowerData data;
    static uint32_t narrow;
    static uint64_t wide;
    setenv("BURETTE_SYSROOT", "root", 1);
    for (int is_bad = 0; is_bad < 2; is_bad++) {
        const int cpu = is_bad ? -1 : cpus[0];
        CALL(power_init, (cpu));
        CALL(get_powerInfo, ());
        CALL(power_start, (&data, cpu, PKG));
        CALL(power_stop, (&data, cpu, PKG));
        CALL(power_printEnergy, (&data));
        CALL(power_getEnergyUnit, (-is_bad));
        CALL(power_read, (cpu, 0x611, &wide));
        CALL(burette_power_read32, (cpu, 0x611, &narrow));
        CALL(power_tread, (0, cpu, 0x611, &narrow));
        CALL(power_limitGet, (cpu, PKG, &watts, &seconds));
        CALL(power_limitSet, (cpu, PKG, 100, 1, 0));
        CALL(power_limitState, (cpu, PKG));
        CALL(power_finalize, ());
        CALL(thermal_init, (cpu));
        CALL(thermal_read, (cpu, &narrow));
        CALL(thermal_tread, (0, cpu, &narrow));
        CALL(cpuFeatures_init, ());
        CALL(cpuFeatures_print, (cpu));
        CALL(cpuFeatures_get, (cpu, FEAT_HW_PREFETCHER));
        CALL(cpuFeatures_name, (is_bad ? CPUFEATURES_MAX : FEAT_PEBS));
        CALL(cpuFeatures_disable, (cpu, FEAT_HW_PREFETCHER, 1));
        CALL(cpuFeatures_enable, (cpu, FEAT_HW_PREFETCHER, 1));
        CALL(freq_init, ());
        CALL(freq_getCpuClockCurrent, (cpu));
        CALL(freq_getCpuClockMin, (cpu));
        CALL(freq_getCpuClockMax, (cpu));
        CALL(freq_getConfCpuClockMin, (cpu));
        CALL(freq_getConfCpuClockMax, (cpu));
        CALL(freq_getTurbo, (cpu));
        CALL(freq_getGovernor, (cpu));
        CALL(freq_getAvailGovs, (cpu));
        CALL(freq_getAvailFreq, (cpu));
        CALL(freq_setCpuClockMin, (cpu, 1000000));
        CALL(freq_setCpuClockMax, (cpu, 1000000));
        CALL(freq_setTurbo, (cpu, 0));
        CALL(freq_setGovernor, (cpu, "powersave"));
        CALL(freq_getUncoreFreqCur, (-is_bad));
        CALL(freq_getUncoreFreqMin, (-is_bad));
        CALL(freq_getUncoreFreqMax, (-is_bad));
        CALL(freq_setUncoreFreqMin, (-is_bad, 2000));
        CALL(freq_setUncoreFreqMax, (-is_bad, 2000));
        CALL(freq_finalize, ());
    }
    unsetenv("BURETTE_SYSROOT");
}

static const char *read_zero(void *context, int event, double *value)
{
    (void)context, (void)event;
    *value = 0;
    return NULL;
}

static void ignore_overflow(const BuretteOverflow *overflow, void *context)
{
    (void)overflow, (void)context;
}

static void call_the_rest(void)
{
    static const BuretteBackendEvent event = {.name = "zero"};
    static const BuretteBackend backend = {.size = sizeof backend,
                                           .name = "own",
                                           .events = &event,
                                           .event_count = 1,
                                           .read = read_zero};
    static BuretteBackendStatus status;
    static BuretteListEntry *event_list, *group_list;
    static int id;
    EXPECT(burette_version, (), != NULL);
    EXPECT(burette_clock_name, (), != NULL);
    EXPECT(likwid_getMajorVersion, (), > 0);
    EXPECT(likwid_getMinorVersion, (), >= 0);
    EXPECT(likwid_getBugfixVersion, (), >= 0);
    EXPECT(likwid_getNvidiaSupport, (), == 0);
    EXPECT(likwid_getRocmSupport, (), == 0);
    EXPECT(likwid_getSysFeaturesSupport, (), == 0);
    EXPECT(likwid_getMaxSupportedThreads, (), == 8192);
    EXPECT(likwid_getMaxSupportedSockets, (), > 0);
    EXPECT(burette_backend_register, (&backend), == 0);
    EXPECT(burette_backend_register, (&backend), == -EEXIST);
    EXPECT(burette_backend_name, (0), != NULL);
    for (int i = 0; burette_backend_name(i); i++)
        EXPECT(burette_backend_status, (burette_backend_name(i), &status), == 0);
    EXPECT(burette_backend_status, ("unknown", &status), == -ENOENT);
    EXPECT(burette_list_events, (BURETTE_LIST_ALL, &event_list), > 0);
    EXPECT(burette_list_groups, (BURETTE_LIST_ALL, &group_list), > 0);
    KEEP(id, burette_overflow_start, ("task-clock", 1000000, ignore_overflow, NULL));
    EXPECT(burette_overflow_start, ("no-such-event", 1, ignore_overflow, NULL), < 0);
    CALL(burette_overflow_stop, (id));
    EXPECT(burette_overflow_stop, (-1), < 0);
    EXPECT(burette_selftest, (stdout, NULL), >= 0);
}

static void call_as_frontend(void)
{
    static const BuretteSite *site;
    static uint64_t team;
    site = burette_auto_site(BURETTE_KIND_KERNEL, "kernel");
    KEEP(site, burette_auto_site, (BURETTE_KIND_KERNEL, long_text));
    KEEP(site, burette_auto_site_at, (BURETTE_KIND_CONSTRUCT, __builtin_return_address(0)));
    CALL(burette_auto_enter, (site));
    CALL(burette_auto_add_bytes, (site, 8));
    CALL(burette_auto_leave, (site));
    KEEP(team, burette_auto_fork, ());
    CALL(burette_auto_begin_share, (site));
    CALL(burette_auto_end_share, (site, team, 1));
    CALL(burette_auto_join, (team, 1));
    CALL(burette_auto_expect_thread, ());
    CALL(burette_auto_begin_thread, (1));
}

static void call_everything(void *unused)
{
    (void)unused;
    call_count = 0;
    call_markers();
    call_from_fortran();
    call_as_frontend();
    call_reports();
    call_per_cpu();
    call_timer();
    call_the_rest();
    call_machine();
    call_sensors();
    CALL(burette_auto_start, ()); /* Last, since it changes what an init does. */
    CALL(burette_auto_start_parallel, ());
}

static void (*job)(void *);

static void *do_job(void *unused)
{
    job(unused);
    return NULL;
}

static void on_small_thread(void)
{
    /* Some CPUs allow no thread so small. */
    const long least = sysconf(_SC_THREAD_STACK_MIN);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    require(pthread_attr_setguardsize(&attributes, GUARD_BYTES) == 0);
    require(pthread_attr_setstacksize(
                &attributes, (size_t)(least > SMALL_STACK_BYTES ? least : SMALL_STACK_BYTES)) == 0);
    require(pthread_create(&thread, &attributes, do_job, NULL) == 0);
    pthread_join(thread, NULL);
}

static void on_small_fiber(void)
{
    assert_false(fiber_resume(fiber_create(job, NULL)));
}

/* Its formula is nested nearly as deep as formulas may be. */
static void write_deep_group(void)
{
    enum { DEPTH = 100 };
    FILE *file = fopen("DEEP.txt", "w");
    require(file);
    fputs("SHORT Deep\nEVENTSET\nPMC0 task-clock\nMETRICS\nNested ", file);
    for (int i = 0; i < DEPTH; i++)
        fputs("max(1,", file);
    fputs("PMC0", file);
    for (int i = 0; i < DEPTH; i++)
        fputc(')', file);
    require(fputc('\n', file) >= 0 && fclose(file) == 0);
}

static const char *variables;
static void (*on_small_stack)(void);

static void run_job(void)
{
    cpus[0] = given_cpu(0);
    memset(long_text, 'x', sizeof long_text - 1);
    write_deep_group();
    require(mkdir("root", 0755) == 0 && freopen("stdout", "w", stdout));
    set_variables("BURETTE_GROUP_PATH=.");
    set_variables(variables);
    on_small_stack();
    if (wrong_answer)
        fail_msg("%s gave a wrong answer", wrong_answer);
}

static const char *const settings[] = {
    "",
    "LIKWID_EVENTS=DEEP|SOFTWARE|ENERGY|no-such-event BURETTE_SAMPLE=1 BURETTE_TRACE=trace.json "
    "BURETTE_PIN=N LIKWID_FILEPATH=at-close",
};

static void in_each_setting(void (*body)(void *), void (*check)(void))
{
    job = body;
    for (int i = 0; i < 2 * LENGTH(settings); i++) {
        variables = settings[i / 2];
        on_small_stack = i % 2 ? on_small_fiber : on_small_thread;
        in_host(run_job);
        check();
    }
}

static void check_reports(void)
{
    assert_int_equal(calls_in_file("a.json", "work"), 1);
    assert_int_equal(calls_in_file("final.json", "work"), 1);
    assert_int_equal(count_files("*.html"), 2);
}

TEST(all_calls_in_a_row_work_on_a_small_thread_and_a_small_fiber)
{
    chosen_call = ALL_CALLS;
    in_each_setting(call_everything, check_reports);
}

static void list_calls(void)
{
    chosen_call = NO_CALL;
    call_everything(NULL);
    fputs(called, stderr);
}

/* Whichever call comes first has to load the topology, or to initialise. */
TEST(each_call_works_as_a_programs_first)
{
    if (SANITIZED)
        skip_because("a sanitizer needs a large stack, on which this shows nothing new");
    const int count = count_occurrences(in_host(list_calls), "\n");
    job = call_everything;
    variables = settings[1];
    on_small_stack = on_small_thread;
    for (chosen_call = 0; chosen_call < count; chosen_call++)
        assert_contains(in_host(run_job), "]\n");
}

static char *exports;

TEST(no_exported_function_is_left_out)
{
    static const char variables_and_aliases[] =
        " burette_numa_init cpuid_info cpuid_topology "
        "numa_info perfmon_verbosity power_info power_names ";
    const char *names = in_host(list_calls);
    int checked = 0;
    for (char *rest = exports, *line; (line = strsep(&rest, "\n"));) {
        char name[64], end, text[80];
        if (sscanf(line, " %63[A-Za-z0-9_]%c", name, &end) != 2 || end != ';')
            continue;
        snprintf(text, sizeof text, " %s ", name);
        if (strstr(variables_and_aliases, text))
            continue;
        snprintf(text, sizeof text, "[%s]", name);
        if (!strstr(names, text))
            fail_msg("%s is exported, and this file does not call it", name);
        checked++;
    }
    assert_in_range(checked, 160, 1000);
}

static void mark_and_exit(void *unused)
{
    (void)unused;
    burette_set_output("stderr,final.json,final.html");
    likwid_markerStartRegion("work");
    spin_cpu_seconds(0.02);
    likwid_markerStopRegion("work");
    exit(EXIT_SUCCESS);
}

static void check_final_report(void)
{
    assert_int_equal(calls_in_file("final.json", "work"), 1);
}

TEST(exit_writes_the_report_from_a_small_stack)
{
    in_each_setting(mark_and_exit, check_final_report);
}

int main(int argc, char **argv)
{
    exports = read_file(EXPORTS); /* before the user becomes one who may not */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_calls_in_a_row_work_on_a_small_thread_and_a_small_fiber),
        cmocka_unit_test(each_call_works_as_a_programs_first),
        cmocka_unit_test(no_exported_function_is_left_out),
        cmocka_unit_test(exit_writes_the_report_from_a_small_stack),
    };
    return RUN_TESTS(tests, argc, argv);
}
