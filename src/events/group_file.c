#include "events/group_file.h"

#include "base/system.h"
#include "base/text.h"
#include "events/event_string.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GROUP_BLANKS " \t\v\f"

/* The variables that follow the events' counters. */
enum { VAR_TIME, VAR_CLOCK, VAR_SOCKETS, VAR_NODES, VAR_SVE_BITS, VAR_TRUE, VAR_FALSE, VAR_COUNT };
static const char *const group_variables[VAR_COUNT] = {
    "time", "inverseClock", "num_sockets", "num_numadomains", "sve_bits", "true", "false"};

enum group_section { IN_PREAMBLE, IN_EVENTSET, IN_METRICS, IN_LONG, IN_LUA };
enum { GROUP_MAX_MISCOUNTS = 16, GROUP_MAX_MISCOUNT_BYTES = 256 };

/* Lines are cut up in place, in a copy of the text that the group keeps. */
struct group_parser {
    struct group_file *file;
    struct reason *why;
    int line;
    enum group_section section;
    bool seen[IN_LUA + 1];
    char *long_info;
    size_t long_length;
    struct group_event events[GROUP_FILE_MAX_EVENTS];
    struct {
        const char *name, *formula;
        int line;
    } metrics[GROUP_FILE_MAX_METRICS];
    struct {
        const char *counters, *text;
    } miscounts[GROUP_MAX_MISCOUNTS];
    int miscount_count;
};

/* Cuts off the first word of trimmed text and returns the rest. */
static char *cut_word(char *text)
{
    char *rest = text + strcspn(text, GROUP_BLANKS);
    if (*rest)
        *rest++ = '\0';
    return text_trim(rest);
}

static int parse_event_line(struct group_parser *p, char *line)
{
    char *text = cut_word(line);
    const char *rest = cut_word(text);
    if (!*text || (*rest && *rest != '#')) {
        const int err = fail(p->why, -EINVAL, "%s after \"%.64s\"",
                             *text ? "more than one word" : "no event", line);
        reason_suggest(p->why, "write a counter and an event, such as \"PMC0 instructions\"");
        return err;
    }
    struct counter_options options;
    if (counter_parse_options(line, &options, p->why))
        return p->why->code;
    if (p->file->event_count == GROUP_FILE_MAX_EVENTS)
        return fail(p->why, -E2BIG, "more than %d events", GROUP_FILE_MAX_EVENTS);
    p->events[p->file->event_count++] = (struct group_event){.counter = line, .text = text};
    return 0;
}

static int parse_metric_line(struct group_parser *p, char *line)
{
    char *end = line;
    for (const char *c = line; *c; c++) {
        if (!strchr(GROUP_BLANKS, *c))
            *end++ = *c;
        else if (end[-1] != ' ')
            *end++ = ' ';
    }
    *end = '\0';
    char *formula = strrchr(line, ' ');
    if (!formula) {
        const int err = fail(p->why, -EINVAL, "\"%.64s\" lacks a name or a formula", line);
        reason_suggest(p->why, "write the metric's name, then its formula without blanks");
        return err;
    }
    if (p->file->metric_count == GROUP_FILE_MAX_METRICS)
        return fail(p->why, -E2BIG, "more than %d metrics", GROUP_FILE_MAX_METRICS);
    *formula++ = '\0';
    const int m = p->file->metric_count++;
    p->metrics[m].name = line;
    p->metrics[m].formula = formula;
    p->metrics[m].line = p->line;
    return 0;
}

/* "Source: text" and "Miscount COUNTER...: text" mean something; other comments do not. */
static int parse_comment(struct group_parser *p, char *comment)
{
    char *colon = strchr(comment, ':');
    if (!colon)
        return 0;
    *colon = '\0';
    char *key = text_trim(comment);
    const char *counters = cut_word(key);
    if (text_is(key, strlen(key), "Source")) {
        p->file->source = text_trim(colon + 1);
    } else if (text_is(key, strlen(key), "Miscount")) {
        if (p->miscount_count == GROUP_MAX_MISCOUNTS)
            return fail(p->why, -E2BIG, "more than %d miscounts", GROUP_MAX_MISCOUNTS);
        if (strlen(text_trim(colon + 1)) > GROUP_MAX_MISCOUNT_BYTES)
            return fail(p->why, -E2BIG, "a miscount longer than %d bytes",
                        GROUP_MAX_MISCOUNT_BYTES);
        p->miscounts[p->miscount_count].counters = counters;
        p->miscounts[p->miscount_count++].text = text_trim(colon + 1);
    }
    return 0;
}

/* Keywords take any case, so a metric or a sentence that begins with one must not pass for it. */
static bool parse_keyword(struct group_parser *p, char *line)
{
    static const char *const sections[] = {
        [IN_EVENTSET] = "EVENTSET", [IN_METRICS] = "METRICS", [IN_LONG] = "LONG", [IN_LUA] = "LUA"};
    const size_t length = strcspn(line, GROUP_BLANKS);
    const bool alone = !line[length];
    for (enum group_section s = IN_EVENTSET; alone && s <= IN_LUA; s++) {
        if (text_is(line, length, sections[s]) && !(p->section == IN_LONG && p->seen[s])) {
            p->section = s;
            p->seen[s] = true;
            return true;
        }
    }
    if (p->section == IN_LONG || p->section == IN_LUA)
        return false;
    if (alone && text_is(line, length, "REQUIRE_NOHT")) {
        p->file->requires_no_smt = true;
        return true;
    }
    if (p->section == IN_METRICS ? !p->file->short_info && length == 5 && !memcmp(line, "SHORT", 5)
                                 : text_is(line, length, "SHORT")) {
        p->file->short_info = cut_word(line);
        return true;
    }
    return false;
}

static int parse_group_line(struct group_parser *p, char *raw)
{
    char *line = text_trim(raw);
    if (parse_keyword(p, line) || p->section == IN_LUA)
        return 0;
    if (p->section == IN_LONG) {
        if (*line || p->long_length > 0) {
            char *end = stpcpy(stpcpy(p->long_info + p->long_length, *line ? raw : ""), "\n");
            p->long_length = (size_t)(end - p->long_info);
        }
        return 0;
    }
    if (!*line)
        return 0;
    if (*line == '#' && (line == raw || p->section != IN_METRICS))
        return parse_comment(p, line + 1);
    if (p->section == IN_EVENTSET)
        return parse_event_line(p, line);
    if (p->section == IN_METRICS)
        return parse_metric_line(p, line);
    return 0; /* LIKWID ignores text outside the sections */
}

/* Text copied from a web page has no-break spaces, which look like blanks. */
static void replace_no_break_spaces(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++, out++) {
        const bool is_space = in[0] == '\xc2' && in[1] == '\xa0';
        in += is_space;
        *out = (char)(is_space ? ' ' : *in);
    }
    *out = '\0';
}

static int parse_group_lines(struct group_parser *p, char *text)
{
    replace_no_break_spaces(text);
    if (!strncmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    while (*text) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        p->line++;
        const int err = parse_group_line(p, text);
        if (err)
            return err;
        text = next;
    }
    while (p->long_length > 1 && p->long_info[p->long_length - 2] == '\n')
        p->long_info[--p->long_length] = '\0';
    if (p->file->event_count > 0)
        return 0;
    const int err = fail(p->why, -EINVAL, "the file ends without any event");
    reason_suggest(p->why, "list them after a line \"EVENTSET\"");
    return err;
}

static int find_counter(const struct group_event *events, int count, const char *name,
                        size_t length)
{
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%.*s", (int)length, name);
    for (int e = 0; e < count; e++)
        if (text_is(events[e].counter, strcspn(events[e].counter, ":"), wanted))
            return e;
    return -1;
}

/* LIKWID counts Intel's fixed counters unasked, so formulas may use them without listing them. */
static void add_implied_events(struct group_parser *p)
{
    static const struct group_event fixed[] = {{"FIXC0", "INSTR_RETIRED_ANY", 0},
                                               {"FIXC1", "CPU_CLK_UNHALTED_CORE", 0},
                                               {"FIXC2", "CPU_CLK_UNHALTED_REF", 0}};
    int *count = &p->file->event_count;
    for (int f = 0; f < (int)COUNT_OF(fixed) && *count < GROUP_FILE_MAX_EVENTS; f++) {
        const char *counter = fixed[f].counter;
        bool used = false;
        for (int m = 0; m < p->file->metric_count; m++)
            used |= p->metrics[m].formula && strcasestr(p->metrics[m].formula, counter);
        if (used && find_counter(p->events, *count, counter, strlen(counter)) < 0)
            p->events[(*count)++] = fixed[f];
    }
}

static const char *join_texts(struct arena *arena, const char *first, const char *second)
{
    char *text = arena_alloc(arena, strlen(first) + strlen(second) + sizeof "; ");
    if (text)
        stpcpy(stpcpy(stpcpy(text, first), "; "), second);
    return text;
}

/* Adds a miscount's text to each metric that uses one of its counters. */
static int attach_miscount(struct group_file *file, const char *counters, const char *text)
{
    bool named[GROUP_FILE_MAX_EVENTS] = {false};
    while (*counters) {
        const size_t length = strcspn(counters, GROUP_BLANKS);
        const int e = find_counter(file->events, file->event_count, counters, length);
        if (e >= 0)
            named[e] = true;
        counters += length + strspn(counters + length, GROUP_BLANKS);
    }
    for (int m = 0; m < file->metric_count; m++) {
        int e = 0;
        while (e < file->event_count && !(named[e] && group_file_metric_uses(file, m, e)))
            e++;
        const char **miscount = &file->metrics[m].miscount;
        if (e < file->event_count &&
            !(*miscount = *miscount ? join_texts(&file->arena, *miscount, text) : text))
            return -ENOMEM;
    }
    return 0;
}

/* Taking the last word of "a / b" would give a plausible, wrong number. */
static bool ends_in_operator(const char *name)
{
    const char *last = name + strlen(name) - 1;
    return strchr("+*/^(,", *last) || (*last == '-' && last > name && last[-1] == ' ');
}

/* "Sum PMC0 +PMC1" would pass for a metric "Sum PMC0" whose value is PMC1. */
static bool continues_its_name(const struct group_parser *p, int m)
{
    const char *name = p->metrics[m].name, *end = name + strlen(name);
    while (end > name && end[-1] == ')')
        end--;
    const char *word = end;
    while (word > name && !strchr(" +-*/%^(,", word[-1]))
        word--;
    return strchr("+-", *p->metrics[m].formula) && word > name &&
           find_counter(p->events, p->file->event_count, word, (size_t)(end - word)) >= 0;
}

static int check_formula_is_whole(const struct group_parser *p, int m, struct reason *why)
{
    if (ends_in_operator(p->metrics[m].name))
        return fail(why, -EINVAL, "the name ends in an operator, as if the formula had blanks");
    if (continues_its_name(p, m))
        return fail(why, -EINVAL, "the name ends in a counter, as if the formula had blanks");
    return 0;
}

static int compile_metric(struct group_parser *p, int m, const struct formula_variables *variables)
{
    struct group_file *file = p->file;
    struct group_metric *metric = &file->metrics[m];
    metric->name = p->metrics[m].name;
    p->line = p->metrics[m].line;
    struct reason why = {0};
    metric->formula = (struct formula){0};
    int err = check_formula_is_whole(p, m, &why);
    if (!err)
        err =
            formula_compile(&metric->formula, p->metrics[m].formula, variables, &file->arena, &why);
    if (err == -EINVAL) {
        char problem[1024];
        snprintf(problem, sizeof problem, "%s:%d: %s", file->path, p->line, why.cause);
        metric->problem = arena_copy(&file->arena, problem, strlen(problem));
        return metric->problem ? 0 : fail_no_memory(p->why);
    }
    if (err)
        *p->why = why;
    return err;
}

/* The last metrics go first: they are the group's own, where the first are the usual CPI. */
static void bundle_events(struct group_file *file)
{
    for (int e = 0; e < file->event_count; e++)
        file->events[e].bundle = e;
    for (int m = file->metric_count - 1; m >= 0; m--) {
        if (!file->metrics[m].formula.is_ratio)
            continue;
        bool joins[GROUP_FILE_MAX_EVENTS] = {false};
        for (int e = 0; e < file->event_count; e++)
            joins[file->events[e].bundle] |= group_file_metric_uses(file, m, e);
        int members[GROUP_FILE_MAX_EVENTS];
        int size = 0;
        for (int e = 0; e < file->event_count; e++)
            if (joins[file->events[e].bundle])
                members[size++] = e;
        for (int i = 0; size <= GROUP_FILE_MAX_BUNDLE && i < size; i++)
            file->events[members[i]].bundle = members[0];
    }
}

static bool uses_variable(const struct group_file *file, int variable)
{
    for (int m = 0; m < file->metric_count; m++)
        if (formula_uses(&file->metrics[m].formula, file->event_count + variable))
            return true;
    return false;
}

static double current_sve_bits(void)
{
    const int bytes = system_sve_bytes();
    return bytes ? 8.0 * bytes : NAN;
}

static int compile_group(struct group_parser *p)
{
    struct group_file *file = p->file;
    add_implied_events(p);
    const size_t events = (size_t)file->event_count;
    file->events = arena_alloc(&file->arena, events * sizeof *file->events);
    file->metrics = arena_alloc(&file->arena, (size_t)file->metric_count * sizeof *file->metrics);
    if (!file->events || !file->metrics)
        return fail_no_memory(p->why);
    memcpy(file->events, p->events, events * sizeof *file->events);

    const char *names[GROUP_FILE_MAX_EVENTS + VAR_COUNT];
    for (size_t e = 0; e < events; e++)
        names[e] = file->events[e].counter;
    memcpy(names + events, group_variables, sizeof group_variables);
    const struct formula_variables variables = {names, (int)events + VAR_COUNT, (int)events};
    for (int m = 0; m < file->metric_count; m++) {
        const int err = compile_metric(p, m, &variables);
        if (err)
            return err;
    }
    for (int i = 0; i < p->miscount_count; i++)
        if (attach_miscount(file, p->miscounts[i].counters, p->miscounts[i].text))
            return fail_no_memory(p->why);
    bundle_events(file);
    file->needs_topology = uses_variable(file, VAR_SOCKETS) || uses_variable(file, VAR_NODES);
    file->sve_bits = uses_variable(file, VAR_SVE_BITS) ? current_sve_bits() : NAN;
    file->long_info = p->long_info;
    if (!file->short_info)
        file->short_info = "";
    return 0;
}

static int parse_group(struct group_parser *p, const char *name, const char *path, const char *text,
                       size_t length)
{
    struct group_file *file = p->file;
    file->name = arena_copy(&file->arena, name, strlen(name));
    file->path = arena_copy(&file->arena, path, strlen(path));
    char *copy = arena_copy(&file->arena, text, length);
    p->long_info = arena_alloc(&file->arena, length + 2);
    if (!file->name || !file->path || !copy || !p->long_info)
        return fail_no_memory(p->why);
    const int err = parse_group_lines(p, copy);
    return err ? err : compile_group(p);
}

int group_file_parse(struct group_file **file, const char *name, const char *path, const char *text,
                     size_t length, struct reason *why)
{
    *file = NULL;
    if (length > GROUP_FILE_MAX_BYTES)
        return fail(why, -E2BIG, "%s: a group file may have at most %d KiB", path,
                    GROUP_FILE_MAX_BYTES / 1024);
    if (memchr(text, '\0', length)) {
        const int err = fail(why, -EINVAL, "%s: not text, or UTF-16", path);
        reason_suggest(why, "save it as UTF-8");
        return err;
    }
    struct reason inner = {0};
    struct group_parser *p = calloc(1, sizeof *p);
    struct group_file *parsed = calloc(1, sizeof *parsed);
    int err = fail_no_memory(&inner);
    if (p && parsed) {
        p->file = parsed;
        p->why = &inner;
        err = parse_group(p, name, path, text, length);
    }
    if (err) {
        (void)fail(why, err, "%s:%d: %s", path, p && p->line ? p->line : 1, inner.cause);
        reason_suggest(why, "%s", inner.remedy);
        group_file_free(parsed);
    } else {
        *file = parsed;
    }
    free(p);
    return err;
}

void group_file_free(struct group_file *file)
{
    if (file)
        arena_free(&file->arena);
    free(file);
}

double group_file_metric(const struct group_file *file, int m, const double *event_values,
                         const struct metric_context *context)
{
    if (m < 0 || m >= file->metric_count)
        return NAN;
    const double others[VAR_COUNT] = {
        [VAR_TIME] = context->time,           [VAR_CLOCK] = context->inverse_clock,
        [VAR_SOCKETS] = context->num_sockets, [VAR_NODES] = context->num_numadomains,
        [VAR_SVE_BITS] = file->sve_bits,      [VAR_TRUE] = 1};
    double values[GROUP_FILE_MAX_EVENTS + VAR_COUNT];
    memcpy(values, event_values, (size_t)file->event_count * sizeof *values);
    memcpy(values + file->event_count, others, sizeof others);
    return formula_evaluate(&file->metrics[m].formula, values);
}
