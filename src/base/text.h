/* Numbers and users' text, free of the locale. */
#ifndef BURETTE_BASE_TEXT_H
#define BURETTE_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The whole of text[0..length) as a number without sign or blanks. `base` is 10, 16 (`0x` is
 * optional) or 0 (16 after `0x`, else 10). False if it is anything else, or too large. */
bool text_to_u64(const char *text, size_t length, int base, uint64_t *value);

/* Whether text[0..length) is `word`, whatever the letter case. */
bool text_is(const char *text, size_t length, const char *word);

/* What a variable's value says, whatever its blanks and letter case. NULL is empty. */
enum switch_setting { SWITCH_EMPTY, SWITCH_OFF, SWITCH_ON, SWITCH_OTHER };
enum switch_setting text_to_switch(const char *text);

/* Nanoseconds since 1970 as in 2001-02-03T04:05:06.789012Z. Returns `text`. */
enum { UTC_TEXT_SIZE = 64 };
char *text_of_utc(char text[UTC_TEXT_SIZE], uint64_t ns);

/* Drops white space from both ends, in place. */
char *text_trim(char *text);

/* Decodes the UTF-8 character at `text` and returns its length, or 0 if it is invalid. */
size_t text_decode(const char *text, uint32_t *code_point);

/* Copies `text` for a terminal: control characters and invalid UTF-8 become \xNN. Returns the
 * length written. Four bytes for each of `text`, and one more, always suffice. */
size_t text_escape(char *out, size_t size, const char *text);

/* The byte that `text` begins with such an escape for, or -1. */
int escaped_byte(const char *text);

/* The columns that escaped text takes on a terminal. */
size_t text_columns(const char *text);

#endif
