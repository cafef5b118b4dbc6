#include "runtime/metadata.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/sysfs.h"
#include "base/system.h"
#include "base/text.h"
#include "runtime/lock.h"
#include "runtime/settings.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MOST_OWN_KEYS = 512, MOST_ARGUMENT_BYTES = 4096 };

/* Under the lock. One store links or unlinks a key, so a forked child finds the list whole. */
static struct own_key {
    struct own_key *next;
    const char *value; /* follows the key */
    char key[];
} * own_keys;

static _Atomic uint64_t start_ns;

void metadata_begin(void)
{
    start_ns = clock_ns(CLOCK_REALTIME);
}

static struct own_key *new_own_key(const char *key, const char *value)
{
    const size_t key_size = strlen(key) + 1, value_size = strlen(value) + 1;
    struct own_key *own = malloc(sizeof *own + key_size + value_size);
    if (own) {
        memcpy(own->key, key, key_size);
        own->value = memcpy(own->key + key_size, value, value_size);
    }
    return own;
}

int metadata_set_own(const char *key, const char *value, struct reason *why)
{
    if (!key || !*key)
        return fail(why, -EINVAL, "the key is empty");
    LOCKED;
    struct own_key **link = &own_keys;
    int count = 0;
    for (; *link && strcmp((*link)->key, key) != 0; link = &(*link)->next)
        count++;
    if (value && count == MOST_OWN_KEYS) {
        fail(why, -E2BIG, "the program has set %d keys already", count);
        reason_suggest(why, "take some back, with a NULL value");
        return why->code;
    }
    struct own_key *old = *link, *rest = old ? old->next : NULL;
    struct own_key *own = value ? new_own_key(key, value) : NULL;
    if (value && !own)
        return fail_no_memory(why);
    if (own)
        own->next = rest;
    *link = own ? own : rest;
    free(old);
    return 0;
}

struct recording {
    struct results *results;
    int err;
};

static void record_pair(void *context, const char *key, size_t key_length, const char *value)
{
    struct recording *recording = context;
    struct results *results = recording->results;
    const int err =
        metadata_set(&results->metadata, &results->arena, key, key_length, value, strlen(value));
    recording->err = err ? err : recording->err;
}

/* What is unknown is left out. */
static void record_text(struct recording *recording, const char *key, const char *value)
{
    if (value)
        record_pair(recording, key, strlen(key), value);
}

/* Appends a blank and the word, as a shell would take it. */
static char *append_quoted(char *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)])
        return stpcpy(stpcpy(out, " "), word);
    for (out = stpcpy(out, " '"); *word; word++)
        out = stpcpy(out, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    return stpcpy(out, "'");
}

static void record_arguments(struct recording *recording)
{
    char words[MOST_ARGUMENT_BYTES + 1], quoted[4 * sizeof words + sizeof " ..."] = " ";
    const int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    const ssize_t length = read(fd, words, MOST_ARGUMENT_BYTES);
    close(fd);
    if (length <= 0)
        return;
    words[length] = '\0';
    char *out = quoted;
    for (const char *word = words; (word += strlen(word) + 1) < words + length;)
        out = append_quoted(out, word);
    if (length == MOST_ARGUMENT_BYTES)
        stpcpy(out, " ...");
    record_text(recording, "arguments", quoted + 1);
}

static void record_start_time(struct recording *recording)
{
    const uint64_t start = start_ns;
    char text[UTC_TEXT_SIZE];
    if (start > 0)
        record_text(recording, "start_time", text_of_utc(text, start));
}

static void record_system(struct recording *recording)
{
    const struct results *results = recording->results;
    struct utsname system;
    char text[sizeof system];
    if (uname(&system) == 0) {
        snprintf(text, sizeof text, "%s %s", system.sysname, system.release);
        record_text(recording, "kernel", text);
    }
    const int cpu = results->listed_threads > 0 ? results->threads[0].cpu : 0;
    if (sysfs_read(text, sizeof text, "/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
                   cpu < 0 ? 0 : cpu) > 0)
        record_text(recording, "governor", text);
}

static void record_own_keys(struct recording *recording)
{
    LOCKED;
    for (const struct own_key *own = own_keys; own; own = own->next)
        record_text(recording, own->key, own->value);
}

int metadata_record(struct results *results, const struct settings *settings)
{
    struct recording recording = {results, 0};
    char pid[16], build_id[BUILD_ID_SIZE];
    snprintf(pid, sizeof pid, "%d", (int)getpid());
    record_text(&recording, "program", program_invocation_short_name);
    record_arguments(&recording);
    record_text(&recording, "build_id", system_build_id(build_id) ? build_id : NULL);
    record_start_time(&recording);
    record_text(&recording, "pid", pid);
    record_text(&recording, "job_id", settings->job_id);
    record_system(&recording);
    settings_each_recorded(settings, record_pair, &recording);
    const int err = metadata_set_list(&results->metadata, &results->arena,
                                      settings->metadata ? settings->metadata : "");
    record_own_keys(&recording);

    if (err == -EINVAL)
        log_warning("a part of BURETTE_METADATA=\"%.200s\" has no key and is ignored; write it as "
                    "key=value,key=value",
                    settings->metadata);
    if (err == -E2BIG || recording.err == -E2BIG)
        log_warning("the metadata lacks some keys: there is room for %d", METADATA_MAX_KEYS);
    return err == -ENOMEM || recording.err == -ENOMEM ? -ENOMEM : 0;
}
