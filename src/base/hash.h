/* Hash functions, and a hash table of pointers that leaves keys to its user. */
#ifndef BURETTE_BASE_HASH_H
#define BURETTE_BASE_HASH_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Folds `value` into `hash`; every bit of the result depends on both. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

/* It reads whole words, the last of which overlaps the one before. */
static ALWAYS_INLINE uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = (uint64_t)length << 48, word = 0;
    if (length >= 8) {
        for (size_t i = 0; i < length - 8; i += 8) {
            memcpy(&word, bytes + i, 8);
            hash = hash_mix(hash, word);
        }
        memcpy(&word, bytes + length - 8, 8);
    } else if (length >= 4) {
        uint32_t first, last;
        memcpy(&first, bytes, 4);
        memcpy(&last, bytes + length - 4, 4);
        word = (uint64_t)last << 32 | first;
    } else if (length > 0) {
        const unsigned char *each = (const unsigned char *)bytes;
        word = (uint64_t)(each[0] << 16 | each[length / 2] << 8 | each[length - 1]);
    }
    return hash_mix(hash, word);
}

uint64_t hash_text(const char *text);

/* All zeros is an empty table. Items are never removed, and never owned. */
struct hash_table {
    void **items;
    uint32_t *hashes;
    size_t capacity; /* 0 or a power of two */
    size_t count;
};

typedef bool hash_match(const void *item, const void *key);

static ALWAYS_INLINE void *hash_table_find(const struct hash_table *table, uint64_t hash,
                                           hash_match *match, const void *key)
{
    if (table->count == 0)
        return NULL;
    const size_t mask = table->capacity - 1;
    for (size_t i = (uint32_t)hash & mask; table->items[i]; i = (i + 1) & mask)
        if (table->hashes[i] == (uint32_t)hash && match(table->items[i], key))
            return table->items[i];
    return NULL;
}

/* Whether one more item can be added without allocating or touching a new page. */
bool hash_table_has_room(const struct hash_table *table);

/* Both return 0 or -ENOMEM, and leave the table whole. */
int hash_table_make_room(struct hash_table *table);
int hash_table_add(struct hash_table *table, uint64_t hash, void *item);

void hash_table_free(struct hash_table *table);

#endif
