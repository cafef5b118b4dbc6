#include "base/text.h"

#include "base/compiler.h"

#include <stdio.h>
#include <string.h>

static int lower(int c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static int digit_value(int c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c = lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

bool text_to_u64(const char *text, size_t length, int base, uint64_t *value)
{
    if (base != 10 && length > 2 && text_is(text, 2, "0x")) {
        text += 2;
        length -= 2;
        base = 16;
    } else if (base == 0) {
        base = 10;
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        const int digit = digit_value(text[i]);
        if (digit < 0 || digit >= base || __builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *value = sum;
    return length > 0;
}

bool text_is(const char *text, size_t length, const char *word)
{
    for (size_t i = 0; i < length; i++)
        if (!word[i] || lower(text[i]) != lower(word[i]))
            return false;
    return word[length] == '\0';
}

enum switch_setting text_to_switch(const char *text)
{
    static const char blanks[] = " \t\r\n";
    static const char *const offs[] = {"0", "off", "no", "false", "none"};
    static const char *const ons[] = {"1", "on", "yes", "true"};
    if (!text || !*(text += strspn(text, blanks)))
        return SWITCH_EMPTY;
    size_t length = strlen(text);
    while (strchr(blanks, text[length - 1]))
        length--;
    for (size_t i = 0; i < COUNT_OF(offs); i++)
        if (text_is(text, length, offs[i]))
            return SWITCH_OFF;
    for (size_t i = 0; i < COUNT_OF(ons); i++)
        if (text_is(text, length, ons[i]))
            return SWITCH_ON;
    return SWITCH_OTHER;
}

static unsigned days_in_month(unsigned year, unsigned month)
{
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month] +
           (month == 1 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 1U : 0U);
}

/* Not through gmtime_r, which takes a lock that a forked child may find held for ever. */
char *text_of_utc(char text[UTC_TEXT_SIZE], uint64_t ns)
{
    const uint64_t seconds = ns / 1000000000;
    unsigned day = (unsigned)(seconds / 86400), months = 1970 * 12;
    for (; day >= days_in_month(months / 12, months % 12); months++)
        day -= days_in_month(months / 12, months % 12);
    const unsigned second = (unsigned)(seconds % 86400);
    snprintf(text, UTC_TEXT_SIZE, "%u-%02u-%02uT%02u:%02u:%02u.%06uZ", months / 12, months % 12 + 1,
             day + 1, second / 3600, second / 60 % 60, second % 60,
             (unsigned)(ns % 1000000000 / 1000));
    return text;
}

char *text_trim(char *text)
{
    static const char space[] = " \t\r\n\v\f";
    text += strspn(text, space);
    size_t length = strlen(text);
    while (length > 0 && strchr(space, text[length - 1]))
        text[--length] = '\0';
    return text;
}

size_t text_decode(const char *text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;

    const size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    *code_point = value;
    const bool surrogate = value >= 0xd800 && value <= 0xdfff;
    return value < smallest[length] || value > 0x10ffff || surrogate ? 0 : length;
}

size_t text_escape(char *out, size_t size, const char *text)
{
    size_t used = 0;
    while (*text) {
        uint32_t c;
        const size_t length = text_decode(text, &c);
        const bool printable = length > 0 && c >= 0x20 && (c < 0x7f || c >= 0xa0);
        if (used + (printable ? length : 4) >= size)
            break;
        if (printable) {
            memcpy(out + used, text, length);
            used += length;
            text += length;
        } else {
            used += (size_t)snprintf(out + used, 5, "\\x%02x", (unsigned char)*text++);
        }
    }
    out[used] = '\0';
    return used;
}

/* wcwidth needs a UTF-8 locale, which the host may lack; these are the large blocks. */
static size_t columns_of(uint32_t c)
{
    static const struct {
        uint32_t first, last, columns;
    } blocks[] = {
        {0x0300, 0x036f, 0}, {0x1100, 0x115f, 2},   {0x200b, 0x200f, 0},   {0x2e80, 0xa4cf, 2},
        {0xac00, 0xd7a3, 2}, {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},   {0xff00, 0xff60, 2},
        {0xffe0, 0xffe6, 2}, {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; i < COUNT_OF(blocks) && c >= blocks[i].first; i++)
        if (c <= blocks[i].last)
            return blocks[i].columns;
    return 1;
}

size_t text_columns(const char *text)
{
    size_t columns = 0;
    while (*text) {
        uint32_t c;
        const size_t length = text_decode(text, &c);
        columns += columns_of(c);
        text += length ? length : 1;
    }
    return columns;
}

int escaped_byte(const char *text)
{
    uint64_t byte;
    const bool is_escape = text[0] == '\\' && text[1] == 'x' && text_to_u64(text + 2, 2, 16, &byte);
    return is_escape ? (int)byte : -1;
}
