/* The marker subroutines as Fortran compilers call them: in lower case with an underscore, and with
 * each string's length as a last argument. Being C, they need no Fortran runtime. */
#include "api/markers.h"

#include <likwid.h>

#pragma GCC visibility push(default)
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
#pragma GCC visibility pop

typedef uint64_t text_block __attribute__((vector_size(16)));

static ALWAYS_INLINE text_block text_block_at(const char *text)
{
    text_block block;
    memcpy(&block, text, sizeof block);
    return block;
}

/* Padding is blanks, and the NUL that callers used to C append. The two differ in one bit, so the
 * bytes can be ORed together, in blocks that may overlap. */
static ALWAYS_INLINE bool is_padding(const char *text, size_t size)
{
    uint64_t bits = 0;
    const char *const end = text + size;
    if (size >= 16) {
        text_block block = text_block_at(end - 16);
        for (; end - text > 64; text += 64)
            block |= text_block_at(text) | text_block_at(text + 16) | text_block_at(text + 32) |
                     text_block_at(text + 48);
        for (; end - text > 16; text += 16)
            block |= text_block_at(text);
        bits = block[0] | block[1];
    } else if (size >= 4) {
        const size_t step = size >= 8 ? 4 : 0;
        const char *const places[] = {text, text + step, end - 4 - step, end - 4};
#pragma GCC unroll 4
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            uint32_t word;
            memcpy(&word, places[i], sizeof word);
            bits |= word;
        }
    } else if (size > 0) {
        bits = (unsigned char)(text[0] | text[size / 2] | end[-1]);
    }
    return (bits & ~0x2020202020202020ULL) == 0;
}

/* A NUL ends the text, as in C: the layers below take a tag for a C string. */
static size_t unpadded_length(const char *text, size_t length)
{
    length = length ? strnlen(text, length) : 0;
    while (length >= 16 && is_padding(text + length - 16, 16))
        length -= 16;
    while (length > 0 && is_padding(text + length - 1, 1))
        length--;
    return length;
}

/* Tags often stand in variables of hundreds of characters. To check the length of the tag that is
 * expected costs far less than to search for the end. */
static ALWAYS_INLINE bool unpads_to(const char *text, size_t length, size_t expected)
{
    return expected - 1 < length && !is_padding(text + expected - 1, 1) &&
           (expected == length || is_padding(text + expected, length - expected));
}

static ALWAYS_INLINE size_t length_if_like(const struct region *region, const char *text,
                                           size_t length)
{
    const size_t expected = region->tag->length;
    return unpads_to(text, length, expected) && tag_is(region->tag, text, expected)
               ? expected
               : unpadded_length(text, length);
}

/* These two take any start or stop. `recorder` is NULL, or the thread is still inside it. */
static NOINLINE void start_padded(const char *tag, size_t length, struct recorder *recorder)
{
    if (recorder)
        marker_finish_start(tag, length_if_like(*recorder_shortcut(recorder, tag), tag, length),
                            recorder, marker_self);
    else if (!markers_are_off)
        marker_call(recorder_start, tag, unpadded_length(tag, length));
}

static NOINLINE void stop_padded(const char *tag, size_t length, struct recorder *recorder)
{
    if (recorder)
        marker_finish_stop(tag, length_if_like(recorder->current, tag, length), recorder,
                           marker_self);
    else if (!markers_are_off)
        marker_call(recorder_stop, tag, unpadded_length(tag, length));
}

void likwid_markerinit_(void)
{
    likwid_markerInit();
}

void likwid_markerthreadinit_(void)
{
    likwid_markerThreadInit();
}

void likwid_markernextgroup_(void)
{
    likwid_markerNextGroup();
}

void likwid_markerclose_(void)
{
    likwid_markerClose();
}

void likwid_markerregisterregion_(const char *tag, size_t length)
{
    marker_call(recorder_register, tag, unpadded_length(tag, length));
}

void likwid_markerstartregion_(const char *tag, size_t length)
{
    struct marker_thread *self = marker_self;
    struct recorder *recorder = thread_enter(self);
    struct region *guess =
        recorder && recorder->form == FORM_QUICK ? *recorder_shortcut(recorder, tag) : NULL;
    if (LIKELY(guess && unpads_to(tag, length, guess->tag->length) &&
               start_opens(recorder, guess, tag, guess->tag->length) &&
               recorder_enter_fast(recorder, guess, FORM_QUICK)))
        thread_leave(self);
    else
        start_padded(tag, length, recorder);
}

void likwid_markerstopregion_(const char *tag, size_t length)
{
    struct marker_thread *self = marker_self;
    struct recorder *recorder = thread_enter(self);
    struct region *region = recorder && recorder->form == FORM_QUICK ? recorder->current : NULL;
    const enum stop_outcome outcome =
        LIKELY(region && unpads_to(tag, length, region->tag->length) &&
               tag_is(region->tag, tag, region->tag->length))
            ? recorder_leave_fast(recorder, region, FORM_QUICK)
            : STOP_DECLINED;
    if (LIKELY(outcome == STOP_DONE))
        thread_leave(self);
    else if (outcome == STOP_UNUSUAL)
        marker_finish_unusual(region, recorder);
    else
        stop_padded(tag, length, recorder);
}

void likwid_markerresetregion_(const char *tag, size_t length)
{
    marker_call(recorder_reset, tag, unpadded_length(tag, length));
}

void likwid_markergetregion_(const char *tag, int *nr_events, double *events, double *time,
                             int *count, size_t length)
{
    marker_get(tag, unpadded_length(tag, length), nr_events, events, time, count);
}

void likwid_markerwritefile_(const char *path, size_t length)
{
    marker_write_file(path, unpadded_length(path, length));
}
