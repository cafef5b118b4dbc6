#include "base/hash.h"

#include "base/arena.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

static void place(struct hash_table *table, uint32_t hash, void *item)
{
    const size_t mask = table->capacity - 1;
    size_t i = hash & mask;
    while (table->items[i])
        i = (i + 1) & mask;
    table->items[i] = item;
    table->hashes[i] = hash;
    table->count++;
}

bool hash_table_has_room(const struct hash_table *table)
{
    return table->count < table->capacity / 4 * 3;
}

int hash_table_make_room(struct hash_table *table)
{
    if (hash_table_has_room(table))
        return 0;
    struct hash_table grown = {.capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    grown.items = alloc_resident(grown.capacity * (sizeof *grown.items + sizeof *grown.hashes));
    if (!grown.items)
        return -ENOMEM;
    grown.hashes = (uint32_t *)(grown.items + grown.capacity);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->items[i])
            place(&grown, table->hashes[i], table->items[i]);
    free(table->items);
    *table = grown;
    return 0;
}

int hash_table_add(struct hash_table *table, uint64_t hash, void *item)
{
    const int err = hash_table_make_room(table);
    if (!err)
        place(table, (uint32_t)hash, item);
    return err;
}

void hash_table_free(struct hash_table *table)
{
    free(table->items);
    *table = (struct hash_table){0};
}
