/* A fork never waits for the library, and the child can measure whatever the parent was doing. */
#include "host/host.h"

struct handlers {
    void (*prepare)(void), (*parent)(void), (*child)(void);
};

static struct handlers early;

static void prepare_early(void)
{
    if (early.prepare)
        early.prepare();
}

static void parent_early(void)
{
    if (early.parent)
        early.parent();
}

static void child_early(void)
{
    if (early.child)
        early.child();
}

static void register_early(void)
{
    pthread_atfork(prepare_early, parent_early, child_early);
}

/* This runs before any library's constructor, and so before Burette can register its own. */
__attribute__((section(".preinit_array"),
               used)) static void (*const preinit)(void) = register_early;

static bool is_early, is_initialised;

static void begin_with(struct handlers handlers)
{
    if (is_initialised)
        require(call_region("before") == 0);
    if (is_early)
        early = handlers;
    else
        require(pthread_atfork(handlers.prepare, handlers.parent, handlers.child) == 0);
}

static void in_each_order(void (*body)(void))
{
    for (int order = 0; order < 4; order++) {
        is_early = order & 1;
        is_initialised = order & 2;
        in_host(body);
    }
}

static int prepare_result = 1, parent_result = 1, child_result = 1;

static void mark_in_prepare(void)
{
    prepare_result = call_region("prepare");
    prepare_result |= likwid_markerStartRegion("fork");
}

static void mark_in_parent(void)
{
    parent_result = likwid_markerStopRegion("fork");
    parent_result |= call_region("parent");
}

static void mark_in_child(void)
{
    alarm(20);
    child_result = call_region("child");
}

static void measure_anew(void)
{
    assert_int_equal(child_result, -EFAULT);
    assert_int_equal(call_region("child"), -EFAULT);
    likwid_markerInit();
    assert_int_equal(call_region("child"), 0);
    assert_int_equal(sums_now("child", NULL).calls, 1);
    assert_int_equal(run_now().region_count, 1);
    assert_int_equal(run_now().thread_count, 1);
}

static void fork_with_marked_handlers(void)
{
    enum { FORKS = 3 };
    begin_with((struct handlers){mark_in_prepare, mark_in_parent, mark_in_child});
    for (int i = 0; i < FORKS; i++) {
        await_success(fork_to(measure_anew));
        assert_int_equal(prepare_result, 0);
        assert_int_equal(parent_result, 0);
    }
    assert_int_equal(sums_now("prepare", NULL).calls, FORKS);
    assert_int_equal(sums_now("fork", NULL).calls, FORKS);
    assert_int_equal(sums_now("parent", NULL).calls, FORKS);
    assert_int_equal(sums_now("child", NULL).calls, 0);
}

TEST(markers_work_in_the_hosts_fork_handlers)
{
    in_each_order(fork_with_marked_handlers);
}

static void init_in_child(void)
{
    alarm(20);
    likwid_markerInit();
    child_result = call_region("child");
}

static void go_on_measuring(void)
{
    assert_int_equal(child_result, 0);
    assert_int_equal(call_region("child"), 0);
    assert_int_equal(sums_now("child", NULL).calls, 2);
    assert_int_equal(run_now().region_count, 1);
}

static void fork_with_init_in_handler(void)
{
    begin_with((struct handlers){.child = init_in_child});
    await_success(fork_to(go_on_measuring));
}

TEST(a_run_that_a_child_handler_begins_goes_on)
{
    in_each_order(fork_with_init_in_handler);
}

static pthread_mutex_t queue = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_queue_taken, is_fork_waiting, has_forked;

static void lock_queue(void)
{
    is_fork_waiting = true;
    pthread_mutex_lock(&queue);
}

static void unlock_queue(void)
{
    pthread_mutex_unlock(&queue);
}

static void *mark_with_the_queue_locked(void *unused)
{
    pthread_mutex_lock(&queue);
    is_queue_taken = true;
    await_flag(&is_fork_waiting);
    require(call_region("queue") == 0 && burette_report("queue.json") == 0);
    pthread_mutex_unlock(&queue);
    await_flag(&has_forked); /* or ThreadSanitizer finds an unjoined thread in the child */
    return unused;
}

static void expect_no_run(void)
{
    _exit(call_region("queue") == -EFAULT ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void fork_while_a_worker_has_the_queue(void)
{
    begin_with((struct handlers){lock_queue, unlock_queue, unlock_queue});
    const pthread_t worker = start_thread(mark_with_the_queue_locked, NULL);
    await_flag(&is_queue_taken);
    await_success(fork_to(expect_no_run));
    has_forked = true;
    pthread_join(worker, NULL);
    assert_int_equal(calls_in_file("queue.json", "queue"), 1);
}

TEST(a_prepare_handler_may_wait_for_a_thread_that_meets_its_first_marker)
{
    in_each_order(fork_while_a_worker_has_the_queue);
}

static atomic_bool is_over;

static void *call_once(void *unused)
{
    call_region("parent");
    return unused;
}

static void churn_threads(void)
{
    run_thread(call_once, NULL);
}

static void write_reports(void)
{
    burette_report("parent.json,parent.html");
}

static void close_and_init(void)
{
    likwid_markerClose();
    likwid_markerInit();
    call_region("parent");
    likwid_markerNextGroup();
}

static void count_per_cpu(void)
{
    perfmon_init(1, (int[]){given_cpu(0)});
    perfmon_setupCounters(perfmon_addEventSet("task-clock"));
    perfmon_startCounters();
    perfmon_stopCounters();
    perfmon_finalize();
}

static void reload_topology(void)
{
    topology_finalize();
    topology_init();
}

/* The C library holds a lock meanwhile, which it does not free in a child. */
static void ask_the_date(void)
{
    localtime_r(&(time_t){time(NULL)}, &(struct tm){0});
}

static void (*const activities[])(void) = {ask_the_date,   churn_threads, write_reports,
                                           close_and_init, count_per_cpu, reload_topology};

static void *repeat(void *activity)
{
    while (!is_over)
        (*(void (**)(void))activity)();
    return NULL;
}

static void measure_and_report(void)
{
    set_variables("BURETTE_OUTPUT=child.json");
    likwid_markerInit();
    assert_int_equal(call_region("child"), 0);
    assert_int_equal(run_now().region_count, 1);
    assert_int_equal(run_now().thread_count, 1);
}

static const char *variables;

static void fork_among_busy_threads(void)
{
    pthread_t threads[LENGTH(activities)];
    set_variables(variables);
    require(call_region("parent") == 0);
    for (int i = 0; i < LENGTH(threads); i++)
        threads[i] = start_thread(repeat, (void *)&activities[i]);
    for (int i = 0; i < 15; i++) {
        await_success(fork_to(measure_and_report));
        assert_int_equal(calls_in_file("child.json", "child"), 1);
        require(unlink("child.json") == 0);
    }
    is_over = true;
    for (int i = 0; i < LENGTH(threads); i++)
        pthread_join(threads[i], NULL);
}

TEST(a_child_measures_and_reports_wherever_the_parents_threads_were)
{
    if (SANITIZED)
        skip_because("a sanitizer's own locks are not safe across a fork among threads");
    variables = "LIKWID_EVENTS=task-clock|page-faults";
    in_host(fork_among_busy_threads);
    variables = "BURETTE_SAMPLE=1";
    in_host(fork_among_busy_threads);
}

static void fork_again(void)
{
    likwid_markerInit();
    require(call_region("pool") == 0);
    await_success(fork_to(measure_and_report));
    assert_int_equal(sums_now("pool", NULL).calls, 1);
}

static void *fork_a_pool(void *unused)
{
    require(likwid_markerStartRegion("manager") == 0);
    await_success(fork_to(fork_again));
    require(likwid_markerStopRegion("manager") == 0);
    return unused;
}

static void fork_from_a_worker(void)
{
    require(call_region("main") == 0);
    run_thread(fork_a_pool, NULL);
    assert_int_equal(sums_now("manager", NULL).calls, 1);
}

TEST(a_worker_inside_a_region_forks_a_child_that_forks_again)
{
    if (SANITIZED)
        skip_because("a sanitizer does not follow a child that was forked by a worker");
    in_host(fork_from_a_worker);
    assert_int_equal(calls_in_file("child.json", "child"), 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markers_work_in_the_hosts_fork_handlers),
        cmocka_unit_test(a_run_that_a_child_handler_begins_goes_on),
        cmocka_unit_test(a_prepare_handler_may_wait_for_a_thread_that_meets_its_first_marker),
        cmocka_unit_test(a_child_measures_and_reports_wherever_the_parents_threads_were),
        cmocka_unit_test(a_worker_inside_a_region_forks_a_child_that_forks_again),
    };
    return RUN_TESTS(tests, argc, argv);
}
