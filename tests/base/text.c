#include "support/support.h"

#include "base/text.h"
#include "base/text_match.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static bool parses(const char *text, int base, uint64_t *value)
{
    return text_to_u64(text, strlen(text), base, value);
}

TEST(numbers_survive_printing)
{
    uint64_t seed = 1, value;
    char text[32];
    for (int i = 0; i < 2000; i++) {
        const uint64_t high = random_below(&seed, UINT32_MAX);
        const uint64_t number = (high << 32 | (uint64_t)i) >> random_below(&seed, 64);
        snprintf(text, sizeof text, "%" PRIu64, number);
        assert_true(parses(text, 0, &value) && value == number);
        snprintf(text, sizeof text, "0X%" PRIx64, number);
        assert_true(parses(text, 0, &value) && value == number);
        assert_true(parses(text + 2, 16, &value) && value == number);
    }
}

TEST(anything_but_a_number_is_refused)
{
    const char *const bad[] = {"", "0x", "-1", "+1", " 1", "1 ", "1f", "18446744073709551616"};
    uint64_t value;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_false(parses(bad[i], 0, &value));
    assert_false(parses("0x10", 10, &value));
}

TEST(a_switch_is_read_in_any_usual_spelling)
{
    static const struct {
        const char *text;
        enum switch_setting setting;
    } cases[] = {{NULL, SWITCH_EMPTY},       {" \t\r\n", SWITCH_EMPTY}, {"0\r", SWITCH_OFF},
                 {" Off ", SWITCH_OFF},      {"NO", SWITCH_OFF},        {"false", SWITCH_OFF},
                 {"none", SWITCH_OFF},       {"1", SWITCH_ON},          {"\tYes", SWITCH_ON},
                 {"off.json", SWITCH_OTHER}, {"10", SWITCH_OTHER},      {"o n", SWITCH_OTHER}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(text_to_switch(cases[i].text), cases[i].setting);
}

TEST(escaping_keeps_utf8_and_disarms_the_rest)
{
    char out[64];
    text_escape(out, sizeof out, "größe \033[1m\n\xff\xc0\x80");
    assert_string_equal(out, "größe \\x1b[1m\\x0a\\xff\\xc0\\x80");
    assert_int_equal(text_columns("größe 行列"), 10);
}

TEST(escaped_text_fits_and_needs_no_more_escaping)
{
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        char text[12] = "", once[48], twice[48];
        for (size_t k = 0; k + 1 < sizeof text; k++)
            text[k] = (char)random_below(&seed, 256);
        const size_t size = 1 + random_below(&seed, sizeof once);
        assert_true(text_escape(once, size, text) < size);
        text_escape(twice, sizeof twice, once);
        assert_string_equal(once, twice);
    }
}

TEST(matching_agrees_with_strcmp_at_every_alignment_and_page_end)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED && mprotect(memory + page, page, PROT_NONE) == 0);
    uint64_t seed = 3;
    for (int i = 0; i < 50000; i++) {
        char padded[64], *known = padded + 8;
        for (size_t k = 0; k < sizeof padded; k++)
            memory[page - 1 - k] = padded[k] = (char)('a' + random_below(&seed, 3));
        const size_t length = random_below(&seed, 30);
        const size_t given = random_below(&seed, 2) ? length : random_below(&seed, 30);
        char *text = memory + page - given - 1 - random_below(&seed, 9);
        memcpy(text, known, given);
        text[given] = known[length] = '\0';
        if (given > 0 && random_below(&seed, 3) == 0)
            ((unsigned char *)text)[random_below(&seed, (uint32_t)given)] ^=
                1U << random_below(&seed, 8);
        assert_int_equal(text_matches(text, known, length), strcmp(text, known) == 0);
    }
    munmap(memory, 2 * page);
}

/* Each block has just the size that is promised, so AddressSanitizer sees any read beyond it. */
TEST(matching_reads_no_more_than_it_may_and_sees_every_byte)
{
    enum { PADDING = 7 };
    for (size_t length = 0; length < 34; length++)
        for (size_t offset = 0; offset < 8; offset++) {
            char *padded = calloc(PADDING + length + 1 + PADDING, 1);
            char *block = calloc(offset + length + 1, 1), *bytes = malloc(length ? length : 1);
            require(padded && block && bytes);
            const char *known = memset(padded + PADDING, 'a', length);
            char *text = memset(block + offset, 'a', length);
            memset(bytes, 'a', length);
            assert_true(text_matches(text, known, length) && bytes_match(bytes, known, length));
            for (size_t i = 0; i < length; i++) {
                text[i] = bytes[i] = 'b';
                assert_false(text_matches(text, known, length));
                assert_false(bytes_match(bytes, known, length));
                text[i] = bytes[i] = 'a';
            }
            free(padded);
            free(block);
            free(bytes);
        }
}

TEST(a_date_is_the_c_librarys)
{
    uint64_t seed = 1;
    for (time_t day = 0; day < (time_t)365 * 450; day += day < (time_t)365 * 135 ? 1 : 7) {
        const time_t seconds = day * 86400 + random_below(&seed, 86400);
        char expected[UTC_TEXT_SIZE], text[UTC_TEXT_SIZE];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%S.000999Z", gmtime(&seconds));
        assert_string_equal(text_of_utc(text, (uint64_t)seconds * 1000000000 + 999999), expected);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_survive_printing),
        cmocka_unit_test(anything_but_a_number_is_refused),
        cmocka_unit_test(a_switch_is_read_in_any_usual_spelling),
        cmocka_unit_test(escaping_keeps_utf8_and_disarms_the_rest),
        cmocka_unit_test(escaped_text_fits_and_needs_no_more_escaping),
        cmocka_unit_test(matching_agrees_with_strcmp_at_every_alignment_and_page_end),
        cmocka_unit_test(matching_reads_no_more_than_it_may_and_sees_every_byte),
        cmocka_unit_test(a_date_is_the_c_librarys),
    };
    return RUN_TESTS(tests, argc, argv);
}
