#include "results/symbols.h"

#include "results/function_names.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct naming {
    struct code_place *places;
    size_t count;
    struct arena *arena;
    bool out_of_memory;
};

static const char *keep_name(struct naming *naming, const char *name)
{
    const char *copy = arena_copy(naming->arena, name, strlen(name));
    naming->out_of_memory |= !copy;
    return copy;
}

static int place_in_module(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    struct naming *naming = context;
    const char *name = NULL;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        const bool is_code = segment->p_type == PT_LOAD && segment->p_flags & PF_X;
        const uint64_t start = module->dlpi_addr + segment->p_vaddr;
        const uint64_t end = start + (is_code ? segment->p_memsz : 0);
        for (size_t p = code_places_find(naming->places, naming->count, start);
             p < naming->count && naming->places[p].address < end; p++) {
            if (!name)
                name = keep_name(naming, module->dlpi_name[0] ? basename(module->dlpi_name)
                                                              : program_invocation_short_name);
            naming->places[p].module = name;
            naming->places[p].offset = naming->places[p].address - module->dlpi_addr;
        }
    }
    return 0;
}

/* The loader's lock on its list stays held in a child that was forked during a walk. That child's
 * places keep their bare addresses. */
static void walk_modules(struct naming *naming)
{
    static atomic_int walkers;
    static _Atomic pid_t walkers_process;
    if (walkers > 0 && walkers_process != getpid())
        return;
    walkers_process = getpid();
    walkers++;
    dl_iterate_phdr(place_in_module, naming);
    walkers--;
}

#ifdef BURETTE_LIBDW

#include "results/libdw.h"

/* The bodies of a function's parallel constructs keep the numbers that tell them apart. */
static const char *keep_function_name(struct naming *naming, const char *symbol)
{
    char name[400];
    const char *body = strstr(symbol, "._omp_fn.");
    if (!symbol[0] || strstr(symbol, "omp_outlined"))
        return keep_name(naming, symbol);
    function_name_of_symbol(symbol, name, sizeof name - 20);
    if (body)
        snprintf(name + strlen(name), 20, "%.*s",
                 (int)(strlen("._omp_fn.") + strspn(body + strlen("._omp_fn."), "0123456789")),
                 body);
    return keep_name(naming, name);
}

/* One pass over the symbols, where libdw's look-up would make one for each address. Of a
 * function's aliases, the shortest is mostly the one that programs call. */
static void name_in_module(struct naming *naming, const struct libdw *libdw, Dwfl_Module *module)
{
    const int symbol_count = libdw->dwfl_module_getsymtab(module);
    for (int i = 1; i < symbol_count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *text =
            libdw->dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
        if (!text || !text[0] || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        const char *name = NULL;
        for (size_t p = code_places_find(naming->places, naming->count, start);
             p < naming->count && naming->places[p].address < start + symbol.st_size; p++) {
            struct code_place *place = &naming->places[p];
            if (!name && !(name = keep_function_name(naming, text)))
                return;
            if (!place->function || strlen(name) < strlen(place->function))
                place->function = name;
        }
    }
}

/* What the previous address was in. The next is mostly in the same, and finding those takes long.
 */
struct source_cursor {
    Dwarf_Die *unit;
    Dwarf_Addr bias;
    Dwarf_Die function;
    bool has_function;
};

static void name_inlined(struct naming *naming, const struct libdw *libdw, struct code_place *place,
                         struct source_cursor *cursor)
{
    enum { MOST_INLINED = 32 };
    Dwarf_Die inlined[MOST_INLINED];
    const Dwarf_Addr address = place->address - cursor->bias;
    if (!cursor->has_function || libdw->dwarf_haspc(&cursor->function, address) <= 0)
        cursor->has_function =
            libdw_functions_at(libdw, cursor->unit, address, &cursor->function, 1);
    const int count = cursor->has_function ? libdw_inlined_at(libdw, &cursor->function, address,
                                                              inlined, MOST_INLINED)
                                           : 0;
    if (count > 0 && !(place->inlined = arena_alloc(naming->arena, sizeof(char *) * (size_t)count)))
        naming->out_of_memory = true;
    for (int i = 0; i < count && place->inlined; i++) {
        const char *symbol = libdw_function_symbol(libdw, &inlined[i]);
        /* Clang's body of a construct has one more function for the debugger. */
        if (symbol && !strstr(symbol, "omp_outlined") &&
            (place->inlined[place->inlined_count] = keep_function_name(naming, symbol)))
            place->inlined_count++;
    }
}

static void find_source(struct naming *naming, const struct libdw *libdw, Dwfl_Module *module,
                        struct code_place *place, struct source_cursor *cursor)
{
    if (!cursor->unit || libdw->dwarf_haspc(cursor->unit, place->address - cursor->bias) <= 0) {
        *cursor = (struct source_cursor){0};
        if (!(cursor->unit = libdw_unit(libdw, module, place->address, &cursor->bias)))
            return;
    }
    Dwarf_Line *line = libdw->dwarf_getsrc_die(cursor->unit, place->address - cursor->bias);
    const char *file = line ? libdw->dwarf_linesrc(line, NULL, NULL) : NULL;
    if (file && libdw->dwarf_lineno(line, &place->line) == 0 && place->line > 0)
        place->file = keep_name(naming, file);
    name_inlined(naming, libdw, place, cursor);
}

/* Their line tables are compressed, and take longer to read than many a program runs. */
static bool is_system_library(const struct libdw *libdw, Dwfl_Module *module)
{
    const char *path = libdw->dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    return strncmp(path, "/usr/lib", strlen("/usr/lib")) == 0 ||
           strncmp(path, "/lib", strlen("/lib")) == 0;
}

static void name_functions(struct naming *naming, struct reason *unnamed)
{
    struct libdw libdw;
    if (libdw_open(&libdw, unnamed))
        return;
    const Dwfl_Module *named = NULL;
    struct source_cursor cursor = {0};
    for (struct code_place *place = naming->places; place < naming->places + naming->count;
         place++) {
        Dwfl_Module *module = place->module ? libdw_module(&libdw, place->address) : NULL;
        if (!module)
            continue;
        if (module != named) {
            name_in_module(naming, &libdw, module);
            cursor = (struct source_cursor){0};
            named = module;
        }
        place->frame_pointer = libdw_frame_pointer(&libdw, module, place->address);
        if (!is_system_library(&libdw, module))
            find_source(naming, &libdw, module, place, &cursor);
    }
    libdw_close(&libdw);
}

#else

static void name_functions(struct naming *naming, struct reason *unnamed)
{
    (void)naming;
    fail(unnamed, -ENOTSUP, "Burette was built without libdw");
    reason_suggest(unnamed, "install libdw-dev (Debian, Ubuntu) or elfutils-devel (Fedora, RHEL) "
                            "and build it again, or give the addresses to addr2line -f -e");
}

#endif

int code_places_locate(struct code_place *places, size_t count, struct arena *arena)
{
    struct naming naming = {places, count, arena, false};
    for (size_t i = 0; i < count; i++)
        places[i].offset = places[i].address;
    walk_modules(&naming);
    return naming.out_of_memory ? -ENOMEM : 0;
}

int code_places_name(struct code_place *places, size_t count, struct arena *arena,
                     struct reason *unnamed)
{
    struct naming naming = {places, count, arena, code_places_locate(places, count, arena) != 0};
    name_functions(&naming, unnamed);
    return naming.out_of_memory ? -ENOMEM : 0;
}
