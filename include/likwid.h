/** @file
 * Burette's stable API, under LIKWID's names. This header needs no other of Burette's.
 *
 * Unless a function says otherwise:
 * - an `int` result is 0 or a negative errno, and burette_last_error() tells why a call failed;
 * - a value that was not measured is NaN, never 0;
 * - an init may be repeated, and a returned pointer belongs to the library until its finalize;
 * - any thread may call it, and it leaves errno, the locale and the CPU mask alone.
 *
 * The declarations are those of LIKWID 5. Define LIKWID_API_4 for those of 4.1 where the two
 * conflict. Structs have one layout under both, so one library serves both.
 */
#ifndef LIKWID_H
#define LIKWID_H

/* Programs written for LIKWID count on getting all of these from here. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** The level of LIKWID's API that this header offers. */
#define LIKWID_VERSION "5.5.1"
/** All zeros: no LIKWID commit stands behind this library. */
#define LIKWID_COMMIT "0000000000000000000000000000000000000000"

/* Saves a jump in each marker. nvcc's preprocessor knows the attribute, but its parser does not. */
#if defined(__has_attribute) && !defined(__NVCC__)
#if __has_attribute(__noplt__)
#define BURETTE_NO_PLT __attribute__((__noplt__))
#endif
#endif
#ifndef BURETTE_NO_PLT
#define BURETTE_NO_PLT
#endif

#ifdef __APPLE__
#define BURETTE_SYMBOL_PREFIX "_"
#else
/** What the linker puts before a C name. */
#define BURETTE_SYMBOL_PREFIX ""
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/** @defgroup markers Markers
 * A region is a thread, a tag and a group. Markers count the calling thread wherever it runs.
 * Tags are copied and compared by content. The first marker initialises the library if nothing
 * has; after likwid_markerClose() the `int` calls give -EFAULT until likwid_markerInit().
 * @{ */

/** Reads the environment and begins measuring with the first group. Call it in serial code. */
void likwid_markerInit(void);
/** Prepares the calling thread, as its first marker otherwise does. */
void likwid_markerThreadInit(void);
/** Creates the caller's region ahead of time, so that its first start is cheap. */
int likwid_markerRegisterRegion(const char *tag);
/** Opens a region. Regions may nest and overlap; starting an open one is recursion. */
BURETTE_NO_PLT int likwid_markerStartRegion(const char *tag);
/** Adds the time, the counts and one call to an open region. -EFAULT if it is not open. */
BURETTE_NO_PLT int likwid_markerStopRegion(const char *tag);
/** Zeroes the caller's time, counts and calls for a region. -EFAULT unless it is stopped. */
int likwid_markerResetRegion(const char *tag);
/** The calling thread's totals over its finished calls, in the active group. Any pointer may be
 * NULL. An unknown tag gives no events, no time and no calls.
 * @param tag the region
 * @param[in,out] nr_events the capacity of `events`, then the number written
 * @param[out] events one value for each event
 * @param[out] time seconds
 * @param[out] count calls */
void likwid_markerGetRegion(const char *tag, int *nr_events, double *events, double *time,
                            int *count);
/** Moves all threads on to the next group, or back to the first. Call it with no region open. */
void likwid_markerNextGroup(void);
/** Writes the results so far for perfmon_readMarkerFile(). -EFAULT for NULL or no results. */
int likwid_markerWriteFile(const char *path);
/** Ends measuring, writes the reports and, if set, LIKWID_FILEPATH. Call it in serial code. */
void likwid_markerClose(void);

/** @}
 * @defgroup configuration Version, configuration and access
 * @{ */

/** The first number of LIKWID_VERSION. */
int likwid_getMajorVersion(void);
/** The second number of LIKWID_VERSION. */
int likwid_getMinorVersion(void);
/** The third number of LIKWID_VERSION. */
int likwid_getBugfixVersion(void);
/** Whether the `nvmon_` calls exist: 0. */
int likwid_getNvidiaSupport(void);
/** Whether the `rocmon_` calls exist: 0. */
int likwid_getRocmSupport(void);
/** Whether the `likwid_sysft_` calls exist: 0. */
int likwid_getSysFeaturesSupport(void);
/** The most CPUs that a machine may have. */
int likwid_getMaxSupportedThreads(void);
/** The most sockets that a machine may have. */
int likwid_getMaxSupportedSockets(void);

#define DEBUGLEV_ONLY_ERROR 0 /**< Warnings and errors alone. */
#define DEBUGLEV_INFO 1       /**< Also the main decisions. */
#define DEBUGLEV_DETAIL 2     /**< Also their details. */
#define DEBUGLEV_DEVELOP 3    /**< Everything. */

/** How much the library says on stderr: a `DEBUGLEV_` value. */
extern int perfmon_verbosity;
/** Sets ::perfmon_verbosity. A level outside 0 to 3 is ignored. */
void perfmon_setVerbosity(int level);

/** How counters may be reached. */
typedef enum {
    ACCESSMODE_PERF = -1,  /**< Through perf_event: the default. */
    ACCESSMODE_DIRECT = 0, /**< Also through MSRs, where perf_event has no core PMU. */
    ACCESSMODE_DAEMON = 1  /**< Served in-process like ACCESSMODE_PERF; no daemon runs. */
} AccessMode;

/** The settings in force. */
typedef struct {
    char *configFileName;      /**< NULL: settings come from the environment. */
    char *topologyCfgFileName; /**< NULL: the topology comes from hwloc. */
    char *daemonPath;          /**< NULL: there is no daemon. */
    char *groupPath;           /**< The root of the user's group folders; empty if none. */
    AccessMode daemonMode;     /**< See HPMmode(). */
    int maxNumThreads;         /**< An upper bound on the number of CPUs. */
    int maxNumNodes;           /**< An upper bound on the number of NUMA nodes. */
} Likwid_Configuration;
typedef Likwid_Configuration *Configuration_t;
#ifdef LIKWID_API_4
typedef Likwid_Configuration Configuration;
#endif

/** Loads the settings. */
int init_configuration(void);
/** Frees them and forgets the group path. -EFAULT if they are not loaded. */
int destroy_configuration(void);
/** The settings; NULL unless they are loaded. */
Configuration_t get_configuration(void);
/** Makes a copy of `dir` the root of the group folders. -ENOTDIR if it is no directory. */
int config_setGroupPath(const char *dir);

/** Chooses an ::AccessMode for later inits. Any other value is ignored. */
void HPMmode(int mode);
/** An older name for HPMmode(). */
void accessClient_setaccessmode(int mode);
/** Begins access to counters. perfmon_init() does not need it. */
int HPMinit(void);
/** Checks that a CPU exists and is allowed. -ENODEV before HPMinit(). */
#ifdef LIKWID_API_4
int HPMaddThread(int cpu);
#else
int HPMaddThread(uint32_t cpu);
#endif
/** Undoes HPMinit(). */
void HPMfinalize(void);

/** @}
 * @defgroup topology Topology
 * A CPU is a hardware thread, known by the kernel's number for it. The allowed CPUs are those of
 * the cgroup's cpuset, whatever the caller's mask is.
 * @{ */

/** The processor. */
typedef struct {
    uint32_t family;   /**< x86: the CPUID family. Arm: the architecture. POWER: the PVR version. */
    uint32_t model;    /**< x86: the CPUID model. Arm: the variant. */
    uint32_t stepping; /**< The stepping or revision. */
    uint32_t vendor;   /**< Arm: the implementer. */
    uint32_t part;     /**< Arm: the part number. */
    uint64_t clock;    /**< The nominal frequency in Hz; 0 if unknown. */
    int turbo;         /**< 1 if the CPU can run above it. */
    char *osname;      /**< The model as the kernel names it, or else `name`. */
#ifdef LIKWID_API_4
    char *name;
    char *short_name;
#else
    const char *name;       /**< The microarchitecture. */
    const char *short_name; /**< Its folder of groups. */
#endif
    char *features;              /**< Instruction sets and the like, between blanks. */
    int isIntel;                 /**< 1 on Intel. */
    char architecture[20];       /**< Such as `x86_64`. */
    int supportUncore;           /**< 1 if the kernel shows a PMU outside the cores. */
    int supportClientmem;        /**< 1 if it shows a desktop CPU's memory counters. */
    uint64_t featureFlags;       /**< `features` as bits, whose numbers are private. */
    uint32_t perf_version;       /**< The PMU's version. This and the next are 0 if unknown. */
    uint32_t perf_num_ctr;       /**< General counters. */
    uint32_t perf_width_ctr;     /**< Bits in each. */
    uint32_t perf_num_fixed_ctr; /**< Fixed counters. */
} CpuInfo;
typedef CpuInfo *CpuInfo_t;

/** One CPU. An offline one has `inCpuSet` 0, and UINT32_MAX for every id but `apicId`. */
typedef struct {
    uint32_t threadId;  /**< Its position in its core. */
    uint32_t coreId;    /**< The kernel's id of its core, which may repeat across sockets. */
    uint32_t packageId; /**< The kernel's id of its socket. */
    uint32_t apicId;    /**< The kernel's number for the CPU. */
    uint32_t dieId;     /**< The kernel's id of its die; 0 if the socket has one. */
    uint32_t inCpuSet;  /**< 1 if it is allowed. */
} HWThread;

/** What a cache holds. */
typedef enum { NOCACHE = 0, DATACACHE, INSTRUCTIONCACHE, UNIFIEDCACHE, ITLB, DTLB } CacheType;

/** One level of data cache. What the machine does not tell is 0. */
typedef struct {
    uint32_t level;         /**< From 1. */
    CacheType type;         /**< DATACACHE or UNIFIEDCACHE. */
    uint32_t associativity; /**< Ways. */
    uint32_t sets;          /**< Sets. */
    uint32_t lineSize;      /**< Bytes in a line. */
    uint32_t size;          /**< Bytes in one instance. */
    uint32_t threads;       /**< CPUs that share one instance. */
    uint32_t inclusive;     /**< 1 if it is known to include the levels below. */
} CacheLevel;

struct treeNode;

/** The machine. Where sockets or cores differ, a count is that of the largest. */
typedef struct {
    uint32_t numHWThreads;         /**< The length of `threadPool`: the highest CPU plus one. */
    uint32_t activeHWThreads;      /**< Allowed CPUs. */
    uint32_t numSockets;           /**< Sockets with a CPU online. */
    uint32_t numDies;              /**< Dies in the whole machine. */
    uint32_t numCoresPerSocket;    /**< Cores in a socket. */
    uint32_t numThreadsPerCore;    /**< CPUs in a core. */
    uint32_t numCacheLevels;       /**< The length of `cacheLevels`. */
    HWThread *threadPool;          /**< Indexed by CPU number. */
    CacheLevel *cacheLevels;       /**< L1 first, without instruction caches. */
    struct treeNode *topologyTree; /**< Opaque. */
} CpuTopology;
typedef CpuTopology *CpuTopology_t;

/** Filled by topology_init(). */
extern CpuInfo cpuid_info;
/** Filled by topology_init(). */
extern CpuTopology cpuid_topology;

/** Learns the machine, without moving the caller. Honours HWLOC_XMLFILE and HWLOC_SYNTHETIC. */
int topology_init(void);
/** Frees and zeroes ::cpuid_info and ::cpuid_topology. */
void topology_finalize(void);
/** The address of ::cpuid_info. */
CpuInfo_t get_cpuInfo(void);
/** The address of ::cpuid_topology. */
CpuTopology_t get_cpuTopology(void);
/** Prints on stdout the microarchitectures that have groups of their own. */
void print_supportedCPUs(void);

/** @}
 * @defgroup numa NUMA
 * @{ */

/** One NUMA node. It may lack CPUs or memory. */
typedef struct {
    uint32_t id;                 /**< The kernel's id. */
    uint64_t totalMemory;        /**< KiB. */
    uint64_t freeMemory;         /**< KiB, at numa_init(); 0 if that cannot be learnt. */
    uint32_t numberOfProcessors; /**< The length of `processors`. */
    uint32_t *processors;        /**< Its allowed CPUs, ascending. */
    uint32_t numberOfDistances;  /**< The number of nodes. */
    uint32_t *distances;         /**< To each entry of `nodes`; 10 to itself. */
} NumaNode;

/** All NUMA nodes, by ascending id. */
typedef struct {
    uint32_t numberOfNodes; /**< At least 1. */
    NumaNode *nodes;        /**< An index here need not be the node's id. */
} NumaTopology;
typedef NumaTopology *NumaTopology_t;

/** Filled by numa_init(). */
extern NumaTopology numa_info;

/** Learns the NUMA nodes. The symbol has another name because libnuma.a defines `numa_init` too;
 * the shared library exports both. */
int numa_init(void) __asm__(BURETTE_SYMBOL_PREFIX "burette_numa_init");
/** Frees and zeroes ::numa_info. */
void numa_finalize(void);
/** The address of ::numa_info. */
NumaTopology_t get_numaTopology(void);
/** The number of NUMA nodes; 0 before numa_init(). */
int likwid_getNumberOfNodes(void);
/** Interleaves the calling thread's future pages over the nodes that hold these CPUs. */
void numa_setInterleaved(const int *cpus, int n);
/** Binds the calling thread's future pages to the nodes that hold these CPUs. */
void numa_setMembind(const int *cpus, int n);
/** Binds the pages of an existing range to the node with this id. */
void numa_membind(void *ptr, size_t size, int node);
/** Maps, touches and frees 80% of the free memory of the node with this id, within the cgroup's
 * limit, and flushes the node's last-level caches. */
void memsweep_domain(int node);
/** Sweeps each node that holds one of these CPUs. */
void memsweep_threadGroup(const int *cpus, int n);

/** @}
 * @defgroup affinity Affinity domains, CPU expressions and pinning
 * @{ */

/** The allowed CPUs of one part of the machine. It may be empty. */
typedef struct {
    char *tag;                   /**< `N`, or `S`, `D`, `C` or `M` and a number from 0. */
    uint32_t numberOfProcessors; /**< The length of `processorList`. */
    uint32_t numberOfCores;      /**< The cores that those belong to. */
    int *processorList;          /**< Core by core, with siblings side by side. */
} AffinityDomain;

#ifndef bdata
/** A domain's tag as a string, for programs from the time when it was a `bstring`. */
#define bdata(tag) (tag)
#endif

/** All domains: the machine, then sockets, dies, last-level caches and NUMA nodes. Where domains
 * of a kind differ, a count is that of the largest. */
typedef struct {
    uint32_t numberOfSocketDomains;       /**< `S` domains. */
    uint32_t numberOfNumaDomains;         /**< `M` domains. */
    uint32_t numberOfProcessorsPerSocket; /**< CPUs in an `S` domain. */
    uint32_t numberOfCacheDomains;        /**< `C` domains. */
    uint32_t numberOfCoresPerCache;       /**< Cores in a `C` domain. */
    uint32_t numberOfProcessorsPerCache;  /**< CPUs in a `C` domain. */
    uint32_t numberOfCudaDomains;         /**< 0: GPUs have no domains. */
    uint32_t numberOfRocmDomains;         /**< 0 too. */
    uint32_t numberOfAffinityDomains;     /**< The length of `domains`. */
    AffinityDomain *domains;              /**< In the order above. */
} AffinityDomains;
typedef AffinityDomains *AffinityDomains_t;

/** Builds the domains, after topology_init() and numa_init(), which it calls itself. */
#ifdef LIKWID_API_4
void affinity_init(void);
#else
int affinity_init(void);
#endif
/** Frees and zeroes the domains. */
void affinity_finalize(void);
/** The domains; there are none before affinity_init(). */
AffinityDomains_t get_affinityDomains(void);

/** Expands a CPU expression such as `0,2,4-6`, `S1:0-3`, `E:N:4:1:2` or `M:scatter` into at most
 * `length` CPUs. Returns how many it wrote, or 0 for a bad expression. Needs no init. */
int cpustr_to_cpulist(const char *s, int *cpus, int length);
/** The same for a comma list of NUMA nodes' ids. Unknown ones warn and are skipped. */
int nodestr_to_nodelist(const char *s, int *nodes, int length);
/** The same for a comma list of sockets' ids. */
int sockstr_to_socklist(const char *s, int *sockets, int length);

/** The CPU on which the caller runs now, or a negative errno if the system does not say. */
int likwid_getProcessorId(void);
/** Binds the calling thread to an allowed CPU. Returns 1 on success and 0 on failure. */
int likwid_pinThread(int cpu);
/** The same as likwid_pinThread(): threads made later inherit the mask, others keep theirs. */
int likwid_pinProcess(int cpu);
/** likwid_pinThread() without a result. */
void affinity_pinThread(int cpu);
/** likwid_pinProcess() without a result. */
void affinity_pinProcess(int cpu);
/** Binds the calling thread to `n` CPUs, unless one of them is not allowed. */
void affinity_pinProcesses(int n, const int *cpus);
/** The lowest CPU in the calling thread's mask. */
int affinity_threadGetProcessorId(void);
/** The lowest CPU in the main thread's mask. */
int affinity_processGetProcessorId(void);

/** @}
 * @defgroup perfmon Counting per CPU
 * `g` is a group's id, or negative for the active group. `e` and `m` index its events and metrics.
 * `t` indexes the list given to perfmon_init() and is not a CPU number. Before init, `int` calls
 * give -EINVAL and string calls NULL. A `double` call gives NaN for a bad index.
 * @{ */

/** Prepares to count on a copy of this list of `n` CPUs. Also initialises the configuration,
 * topology, NUMA, affinity and timer. A second call changes nothing. */
int perfmon_init(int n, const int *cpus);
/** Closes all counters, and frees the groups and marker results. Another init may follow. */
void perfmon_finalize(void);
/** The same as topology_init(): event names are resolved when a group is added. */
#ifdef LIKWID_API_4
void perfmon_init_maps(void);
#else
int perfmon_init_maps(void);
#endif
/** Adds a named group or an event string, or LIKWID_EVENTS for NULL, and returns its id, from 0.
 * An event that cannot be counted keeps its index and reads NaN. -EACCES if there is no such
 * group; -EINVAL if the string is malformed or nothing in it is known. */
int perfmon_addEventSet(const char *s);
/** Makes a group the active one, without starting it. -ENOENT if there is none such. */
int perfmon_setupCounters(int g);
/** Starts the active group on all CPUs; totals carry on. -EINVAL unless it is set up and stopped;
 * -(t + 1) for a failure on thread `t`. */
int perfmon_startCounters(void);
/** Ends the interval and stops the active group. -EINVAL unless it runs. */
int perfmon_stopCounters(void);
/** Ends one interval and begins the next, on all CPUs. -EINVAL unless the active group runs. */
int perfmon_readCounters(void);
/** The same on the one CPU with this number. */
int perfmon_readCountersCpu(int cpu);
/** The same for group `g` on all CPUs. */
int perfmon_readGroupCounters(int g);
/** The same for group `g` on thread `t`. */
int perfmon_readGroupThreadCounters(int g, int t);
/** Stops the active group if it runs, then sets up and starts `g`, unless that is the active one.
 * -EINVAL for a negative or unknown id. */
int perfmon_switchActiveGroup(int g);

/** An event's sum over all ended intervals, or the latest reading of a level such as temperature.
 * Energy is in joules. A socket-wide event shows on one CPU of its socket and is 0 on the others.
 * NaN if it was not measured. Until an interval has ended, this, perfmon_getMetric() and
 * perfmon_getTimeOfGroup() give what markers have counted in their outermost regions. */
double perfmon_getResult(int g, int e, int t);
/** The same for the latest interval alone; NaN too if it was not measured. */
double perfmon_getLastResult(int g, int e, int t);
/** A metric over all ended intervals. NaN if an input is NaN or a divisor is 0. */
double perfmon_getMetric(int g, int m, int t);
/** The same for the latest interval alone. */
double perfmon_getLastMetric(int g, int m, int t);
/** The wall seconds of all ended intervals. */
double perfmon_getTimeOfGroup(int g);
/** The wall seconds of the latest interval. */
double perfmon_getLastTimeOfGroup(int g);

/** How many groups were added. */
int perfmon_getNumberOfGroups(void);
/** How many CPUs perfmon_init() was given. */
int perfmon_getNumberOfThreads(void);
/** How many events a group has, counted or not. */
int perfmon_getNumberOfEvents(int g);
/** How many metrics a group has; an event string has none. */
int perfmon_getNumberOfMetrics(int g);
/** The active group's id; -1 before the first setup. */
int perfmon_getIdOfActiveGroup(void);
/** An event's name as it was written; in a shipped group, LIKWID's name for it. */
char *perfmon_getEventName(int g, int e);
/** An event's counter with its options, such as `PMC0:EDGEDETECT`. */
char *perfmon_getCounterName(int g, int e);
/** A metric's name. */
char *perfmon_getMetricName(int g, int m);
/** A group's name; `Custom` for an event string. */
char *perfmon_getGroupName(int g);
/** A group's one-line description; `Custom` for an event string. */
char *perfmon_getGroupInfoShort(int g);
/** A group's long description; `Custom` for an event string. */
char *perfmon_getGroupInfoLong(int g);
/** Allocates three parallel arrays that describe the groups for this CPU, and returns their
 * length. Needs no perfmon_init(). */
int perfmon_getGroups(char ***names, char ***shorts, char ***longs);
/** Frees what perfmon_getGroups() allocated. */
void perfmon_returnGroups(int n, char **names, char **shorts, char **longs);

/** @}
 * @defgroup marker_files Marker result files
 * `r` indexes the regions that were read, and `t` the rows of one region. A bad index gives
 * -EINVAL, except where a function says otherwise.
 * @{ */

/** Reads a marker result file and returns its number of regions; -EINVAL if it is unreadable or
 * cut off. Needs perfmon_init(), and for metrics the writer's groups in the writer's order.
 * The markers' init serves too: their groups outlast the close, until an init or finalize. */
int perfmon_readMarkerFile(const char *path);
/** Frees what was read. */
void perfmon_destroyMarkerResults(void);
/** How many regions were read; 0 if none. */
int perfmon_getNumberOfRegions(void);
/** A region's tag; NULL for a bad index. */
char *perfmon_getTagOfRegion(int r);
/** The id of the group that a region was measured with. */
int perfmon_getGroupOfRegion(int r);
/** How many events a region has. */
int perfmon_getEventsOfRegion(int r);
/** How many metrics a region's group has. */
int perfmon_getMetricsOfRegion(int r);
/** How many rows a region has. */
int perfmon_getThreadsOfRegion(int r);
/** Writes the CPUs of at most `count` rows, and returns how many. */
int perfmon_getCpulistOfRegion(int r, int count, int *cpus);
/** A row's seconds. */
double perfmon_getTimeOfRegion(int r, int t);
/** A row's calls. */
int perfmon_getCountOfRegion(int r, int t);
/** A row's value for event `e`; NaN if it was not measured. */
double perfmon_getResultOfRegionThread(int r, int e, int t);
/** A row's value for metric `m`; NaN if it has none, and for a bad index. */
double perfmon_getMetricOfRegionThread(int r, int m, int t);

/** @}
 * @defgroup timer Timer
 * Before timer_init(), intervals, rates and the baseline are 0.
 * @{ */

/** A reading of the clock. */
typedef union {
    uint64_t int64; /**< Ticks. */
    struct {
        uint32_t lo, hi;
    } int32; /**< Their halves, on a little-endian machine. */
} TscCounter;

/** An interval. */
typedef struct {
    TscCounter start; /**< Set by timer_start(). */
    TscCounter stop;  /**< Set by timer_stop(). */
} TimerData;

/** Makes the timer ready, as perfmon_init() and the markers' init do. It does not sleep. */
void timer_init(void);
/** Undoes timer_init(). */
void timer_finalize(void);
/** Stamps the start. */
void timer_start(TimerData *timer);
/** Stamps the stop. */
void timer_stop(TimerData *timer);
/** Zeroes both stamps. */
void timer_reset(TimerData *timer);
/** Returns the interval in seconds, less the baseline. It prints nothing. */
double timer_print(const TimerData *timer);
/** Returns the interval in ticks, less the baseline. It prints nothing. */
uint64_t timer_printCycles(const TimerData *timer);
/** The CPU's nominal frequency in Hz; 0 if the machine does not tell. */
uint64_t timer_getCpuClock(void);
/** Ticks per second. */
uint64_t timer_getCycleClock(void);
/** The ticks that an empty interval takes. */
uint64_t timer_getBaseline(void);
/** A CPU's present frequency in Hz, from cpufreq; 0 without that. */
uint64_t timer_getCpuClockCurrent(int cpu);
/** Sleeps for `usec` microseconds. Returns 0, or -EINTR if a signal cut it short. */
int timer_sleep(unsigned long usec);

/** @}
 * @defgroup power Energy and temperature
 * @{ */

/** What an energy counter covers. ::power_names has the meaning on this CPU. */
typedef enum {
    PKG = 0, /**< The socket. */
    PP0,     /**< Its cores. */
    PP1,     /**< Its graphics. */
    DRAM,    /**< Its memory. */
    PLATFORM /**< The whole board. */
} PowerType;

/** How many values ::PowerType has. */
#ifdef LIKWID_API_4
#define NUM_POWER_DOMAINS 4
#else
#define NUM_POWER_DOMAINS 5
#endif

#define POWER_DOMAIN_SUPPORT_STATUS 1ULL /**< Its energy can be read. */
#define POWER_DOMAIN_SUPPORT_LIMIT 2ULL  /**< It has a power limit. */
#define POWER_DOMAIN_SUPPORT_POLICY 4ULL /**< It has a priority. */
#define POWER_DOMAIN_SUPPORT_PERF 8ULL   /**< It counts time spent throttled. */
#define POWER_DOMAIN_SUPPORT_INFO 16ULL  /**< It tells its range of power. */

/** Turbo frequencies. */
typedef struct {
    int numSteps;  /**< The length of `steps`. */
    double *steps; /**< MHz with 1, 2, ... cores busy. */
} TurboBoost;

/** One energy domain. */
typedef struct {
    PowerType type;        /**< Its index. */
    uint32_t supportFlags; /**< `POWER_DOMAIN_SUPPORT_` bits; 0 if it is absent. */
    double energyUnit;     /**< Joules in a step of its counter. */
    double tdp;            /**< Thermal design power, in microwatts. */
    double minPower;       /**< The lowest limit, in microwatts. */
    double maxPower;       /**< The highest limit, in microwatts. */
    double maxTimeWindow;  /**< The longest window of a limit, in microseconds. */
} PowerDomain;

/** What the machine tells of frequency and power. */
typedef struct {
    double baseFrequency;              /**< MHz. */
    double minFrequency;               /**< MHz. */
    TurboBoost turbo;                  /**< Frequencies above the base. */
    int hasRAPL;                       /**< 1 if energy can be read. */
    double powerUnit;                  /**< Microwatts in a step of a limit. */
    double timeUnit;                   /**< Microseconds in a step of a window. */
    double uncoreMinFreq;              /**< MHz. */
    double uncoreMaxFreq;              /**< MHz. */
    uint8_t perfBias;                  /**< From 0, for speed, to 15, for saving energy. */
    int statusRegWidth;                /**< Bits in a raw energy counter. */
    int numDomains;                    /**< The entries of `domains` in use. */
    PowerDomain domains[PLATFORM + 1]; /**< Indexed by ::PowerType. */
} PowerInfo;
typedef PowerInfo *PowerInfo_t;

/** An energy measurement. */
typedef struct {
    int domain;      /**< A ::PowerType. */
    uint64_t before; /**< The raw counter at power_start(). */
    uint64_t after;  /**< The raw counter at power_stop(). */
} PowerData;
typedef PowerData *PowerData_t;

/** Filled by power_init(). */
extern PowerInfo power_info;
/** The name of each domain. On AMD Zen, 0 is `CORE` and 1 is `PKG`. */
extern const char *power_names[PLATFORM + 1];

/** Fills ::power_info. Returns 1 if energy can be read, 0 if the machine has no such counters, or
 * a negative errno if they are forbidden. */
int power_init(int cpu);
/** The address of ::power_info. */
PowerInfo_t get_powerInfo(void);
/** Frees and zeroes ::power_info. */
void power_finalize(void);
/** Sets `domain` and `before`. -EIO without energy counters; -EFAULT without this domain. */
int power_start(PowerData_t data, int cpu, PowerType type);
/** Sets `domain` and `after`, with the same errors. -EIO too if the counter stands still. */
int power_stop(PowerData_t data, int cpu, PowerType type);
/** Returns the joules between start and stop. It prints nothing. */
double power_printEnergy(const PowerData *data);
/** The joules in a step of a domain's raw counter. */
double power_getEnergyUnit(int domain);

/** @fn power_read
 * Reads a raw energy counter by its MSR's address, with the errors of power_start(). `data` may
 * point to a `uint64_t` or a `uint32_t`, and that width is written. */
#ifdef LIKWID_API_4
int power_read(int cpu, uint64_t reg,
               uint32_t *data) __asm__(BURETTE_SYMBOL_PREFIX "burette_power_read32");
int burette_power_read64(int cpu, uint64_t reg,
                         uint64_t *data) __asm__(BURETTE_SYMBOL_PREFIX "power_read");
#define BURETTE_OTHER_WIDTH uint64_t
#define BURETTE_READ_OTHER_WIDTH burette_power_read64
#else
int power_read(int cpu, uint64_t reg, uint64_t *data);
int burette_power_read32(int cpu, uint64_t reg, uint32_t *data);
#define BURETTE_OTHER_WIDTH uint32_t
#define BURETTE_READ_OTHER_WIDTH burette_power_read32
#endif
#ifdef __cplusplus
extern "C++" {
static inline int power_read(int cpu, uint64_t reg, BURETTE_OTHER_WIDTH *data)
{
    return BURETTE_READ_OTHER_WIDTH(cpu, reg, data);
}
}
#else
/* clang-format off */
#define power_read(cpu, reg, data) \
    (__extension__ _Generic((data), BURETTE_OTHER_WIDTH *: BURETTE_READ_OTHER_WIDTH, \
                            default: power_read))(cpu, reg, data)
/* clang-format on */
#endif

/** power_read() into 32 bits. `socket_fd` is not used. */
int power_tread(int socket_fd, int cpu, uint64_t reg, uint32_t *data);
/** A domain's power limit in watts and its window in seconds. -EINVAL for a bad domain; -EFAULT
 * if it cannot be reached. */
int power_limitGet(int cpu, PowerType domain, double *power, double *time);
/** Sets them, with the same errors. */
int power_limitSet(int cpu, PowerType domain, double power, double time, int doClamping);
/** 1 if the limit is enforced, 0 if not, or the same errors. */
int power_limitState(int cpu, PowerType domain);

/** Finds a CPU's temperature sensor. */
void thermal_init(int cpu);
/** A CPU's temperature in whole degrees Celsius. On failure -EIO, and `*data` is 0. */
int thermal_read(int cpu, uint32_t *data);
/** The same as thermal_read(). `socket_fd` is not used. */
int thermal_tread(int socket_fd, int cpu, uint32_t *data);

/** @}
 * @defgroup frequencies Frequencies
 * A CPU's are in kHz, and the uncore's in MHz. `socket` is the kernel's id. A call that fails gives
 * 0 or NULL unless it says otherwise. Strings come from malloc, and are the caller's to free.
 * @{ */

/** Returns 0. The other calls work without it. */
int freq_init(void);
/** Restores what the calls below have changed, as exit does. */
void freq_finalize(void);
/** A CPU's present frequency. */
uint64_t freq_getCpuClockCurrent(int cpu);
/** Its present lower limit. */
uint64_t freq_getCpuClockMin(int cpu);
/** Its present upper limit. */
uint64_t freq_getCpuClockMax(int cpu);
/** The hardware's lower limit. */
uint64_t freq_getConfCpuClockMin(int cpu);
/** The hardware's upper limit. */
uint64_t freq_getConfCpuClockMax(int cpu);
/** Sets the lower limit, which must be within the hardware's, and returns it. */
uint64_t freq_setCpuClockMin(int cpu, uint64_t khz);
/** The same for the upper limit. */
uint64_t freq_setCpuClockMax(int cpu, uint64_t khz);
/** 1 if turbo is on, else 0. */
int freq_getTurbo(int cpu);
/** Turns it on or off, under most drivers for all CPUs. Returns 1 on success. */
int freq_setTurbo(int cpu, int on);
/** The name of a CPU's governor. */
char *freq_getGovernor(int cpu);
/** Chooses one of freq_getAvailGovs(). Returns 1 on success. */
int freq_setGovernor(int cpu, const char *name);
/** The governors, between blanks. */
char *freq_getAvailGovs(int cpu);
/** The frequencies, between blanks; NULL too under a driver that has no fixed steps. */
char *freq_getAvailFreq(int cpu);
/** The present frequency of an Intel socket's uncore. */
uint64_t freq_getUncoreFreqCur(int socket);
/** Its lower limit. */
uint64_t freq_getUncoreFreqMin(int socket);
/** Its upper limit. */
uint64_t freq_getUncoreFreqMax(int socket);
/** Sets the lower limit on all dies of the socket. Returns 0 or a negative errno. */
int freq_setUncoreFreqMin(int socket, uint64_t mhz);
/** The same for the upper limit. */
int freq_setUncoreFreqMax(int socket, uint64_t mhz);

/** @}
 * @defgroup features CPU features
 * @{ */

/** Switches in an Intel CPU. Only the first four, the prefetchers, can be changed. */
typedef enum {
    FEAT_HW_PREFETCHER = 0,
    FEAT_CL_PREFETCHER,
    FEAT_DCU_PREFETCHER,
    FEAT_IP_PREFETCHER,
    FEAT_FAST_STRINGS,
    FEAT_THERMAL_CONTROL,
    FEAT_PERF_MON,
    FEAT_FERR_MULTIPLEX,
    FEAT_BRANCH_TRACE_STORAGE,
    FEAT_XTPR_MESSAGE,
    FEAT_PEBS,
    FEAT_SPEEDSTEP,
    FEAT_MONITOR,
    FEAT_SPEEDSTEP_LOCK,
    FEAT_CPUID_MAX_VAL,
    FEAT_XD_BIT,
    FEAT_DYN_ACCEL,
    FEAT_TURBO_MODE,
    FEAT_TM2,
    CPUFEATURES_MAX
} CpuFeature;

/** Prepares the calls below. */
void cpuFeatures_init(void);
/** Prints a CPU's features on stdout. */
void cpuFeatures_print(int cpu);
/** 1 if a feature is on, 0 if it is off, or a negative errno: -EINVAL if there is none such. */
int cpuFeatures_get(int cpu, CpuFeature feature);
/** A label such as `Hardware Prefetcher`; NULL if there is no such feature. */
char *cpuFeatures_name(CpuFeature feature);
/** Turns a prefetcher on, and says so on stdout if `print` is not 0. */
int cpuFeatures_enable(int cpu, CpuFeature feature, int print);
/** Turns a prefetcher off, likewise. */
int cpuFeatures_disable(int cpu, CpuFeature feature, int print);

/** @} */

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* The marker macros, unless the program has its own. */
#ifndef LIKWID_MARKER_INIT
#ifdef LIKWID_PERFMON
#define LIKWID_MARKER_INIT likwid_markerInit()
#define LIKWID_MARKER_THREADINIT likwid_markerThreadInit()
#define LIKWID_MARKER_SWITCH likwid_markerNextGroup()
#define LIKWID_MARKER_CLOSE likwid_markerClose()
#define LIKWID_MARKER_REGISTER(regionTag) likwid_markerRegisterRegion(regionTag)
#define LIKWID_MARKER_START(regionTag) likwid_markerStartRegion(regionTag)
#define LIKWID_MARKER_STOP(regionTag) likwid_markerStopRegion(regionTag)
#define LIKWID_MARKER_RESET(regionTag) likwid_markerResetRegion(regionTag)
#define LIKWID_MARKER_GET(regionTag, nevents, events, time, count) \
    likwid_markerGetRegion(regionTag, nevents, events, time, count)
#define LIKWID_MARKER_WRITE_FILE(markerfile) likwid_markerWriteFile(markerfile)
#else
#define LIKWID_MARKER_INIT
#define LIKWID_MARKER_THREADINIT
#define LIKWID_MARKER_SWITCH
#define LIKWID_MARKER_CLOSE
#define LIKWID_MARKER_REGISTER(regionTag)
#define LIKWID_MARKER_START(regionTag)
#define LIKWID_MARKER_STOP(regionTag)
#define LIKWID_MARKER_RESET(regionTag)
#define LIKWID_MARKER_GET(regionTag, nevents, events, time, count)
#define LIKWID_MARKER_WRITE_FILE(markerfile)
#endif
#endif

/* LIKWID's GPU markers compile, and do nothing. */
#ifndef NVMON_MARKER_INIT
#define NVMON_MARKER_INIT
#define NVMON_MARKER_THREADINIT
#define NVMON_MARKER_SWITCH
#define NVMON_MARKER_CLOSE
#define NVMON_MARKER_REGISTER(...)
#define NVMON_MARKER_START(...)
#define NVMON_MARKER_STOP(...)
#define NVMON_MARKER_RESET(...)
#define NVMON_MARKER_GET(...)
#define NVMON_MARKER_WRITE_FILE(...)
#endif
#ifndef ROCMON_MARKER_INIT
#define ROCMON_MARKER_INIT
#define ROCMON_MARKER_THREADINIT
#define ROCMON_MARKER_SWITCH
#define ROCMON_MARKER_CLOSE
#define ROCMON_MARKER_REGISTER(...)
#define ROCMON_MARKER_START(...)
#define ROCMON_MARKER_STOP(...)
#define ROCMON_MARKER_RESET(...)
#define ROCMON_MARKER_GET(...)
#define ROCMON_MARKER_WRITE_FILE(...)
#endif
#ifndef LIKWID_NVMARKER_INIT
#define LIKWID_NVMARKER_INIT
#define LIKWID_NVMARKER_THREADINIT
#define LIKWID_NVMARKER_SWITCH
#define LIKWID_NVMARKER_CLOSE
#define LIKWID_NVMARKER_REGISTER(...)
#define LIKWID_NVMARKER_START(...)
#define LIKWID_NVMARKER_STOP(...)
#define LIKWID_NVMARKER_RESET(...)
#define LIKWID_NVMARKER_GET(...)
#define LIKWID_NVMARKER_WRITE_FILE(...)
#endif

#endif
