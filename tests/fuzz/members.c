/*
 * Writes an input's files. Changed bytes would seldom get past SQLite or a checksum, so two kinds
 * are made here from text: NAME.sql becomes the database NAME, and NAME.manifest becomes an archive
 * NAME of all the files after it.
 */
#include "fuzz.h"

#include "io/archive.h"
#include "io/sha256.h"
#include "io/sink.h"

#include <sqlite3.h>

static void write_bytes(const char *name, rp_str content)
{
    RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
    if (fuzz_passed(rp_sink_open_scratch(name, &sink)))
        CHECK(!rp_sink_write(sink, content.at, content.size));
}

static int stop_sql(void *unused)
{
    (void)unused;
    return 1;
}

static int admit_sql(void *unused, int action, const char *a, const char *b, const char *c,
                     const char *d)
{
    (void)unused, (void)a, (void)b, (void)c, (void)d;
    return action == SQLITE_ATTACH || action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

/* A statement a line; one that fails is left out. */
static void write_database(const char *name, rp_str script, rp_arena *arena)
{
    sqlite3 *db;
    sqlite3_int64 size = 0;
    CHECK(!sqlite3_open(":memory:", &db));
    sqlite3_exec(db, "PRAGMA page_size = 512", NULL, NULL, NULL);
    sqlite3_set_authorizer(db, admit_sql, NULL);
    sqlite3_limit(db, SQLITE_LIMIT_LENGTH, 1 << 16);
    sqlite3_progress_handler(db, 100000, stop_sql, NULL);
    while (script.size) {
        rp_str line = fuzz_cut(&script, "\n");
        sqlite3_exec(db, rp_arena_copy(arena, line.at, line.size), NULL, NULL, NULL);
    }
    sqlite3_set_authorizer(db, NULL, NULL);
    char *bytes = (char *)sqlite3_serialize(db, "main", &size, 0);
    write_bytes(name, (rp_str){bytes, bytes ? (size_t)size : 0});
    sqlite3_free(bytes);
    sqlite3_close(db);
}

static rp_sha256 digest_of(rp_str bytes)
{
    RP_AUTO(rp_source_close) rp_source *source = NULL;
    rp_sha256 digest;
    CHECK(!rp_source_open_memory(bytes.at, bytes.size, &source) &&
          !rp_sha256_of_source(source, bytes.size, NULL, &digest));
    return digest;
}

/* `rest_of_manifest` follows the list of files. */
static void write_archive(const char *name, rp_str rest_of_manifest, rp_str members)
{
    RP_AUTO(rp_buf_deinit) rp_buf manifest = {0};
    RP_AUTO(rp_buf_deinit) rp_buf files = {0};
    RP_AUTO(rp_buf_deinit) rp_buf whole = {0};
    rp_buf_put(&manifest, "{\"files\":[");
    while (members.size) {
        rp_str content = fuzz_cut(&members, FUZZ_MEMBER), path = fuzz_cut(&content, "\n");
        rp_buf_printf(&manifest, "{\"path\":\"%.*s\",\"size\":%zu,\"sha256\":\"%s\"}%s",
                      (int)path.size, path.at, content.size, digest_of(content).hex,
                      members.size ? "," : "");
        rp_buf_add(&files, content.at, content.size);
    }
    rp_buf_put(&manifest, "],");
    rp_buf_add(&manifest, rest_of_manifest.at, rest_of_manifest.size);
    rp_sha256 digest = digest_of((rp_str){manifest.at, manifest.size});
    rp_buf_put(&whole, "RPCAP002");
    for (unsigned shift = 0; shift < 64; shift += 8)
        rp_buf_char(&whole, (char)((uint64_t)manifest.size >> shift));
    rp_buf_add(&whole, (const char *)digest.bytes, sizeof digest.bytes);
    rp_buf_add(&whole, manifest.at, manifest.size);
    rp_buf_add(&whole, rp_buf_text(&files), files.size);
    write_bytes(name, (rp_str){whole.at, whole.size});
}

/* A project may name any path, and the fuzzer is to read only its own files. */
static rp_str confine(rp_str content, rp_arena *arena)
{
    if (!memmem(content.at, content.size, "\"entries\"", 9))
        return content;
    char *copy = rp_arena_copy(arena, content.at, content.size);
    for (size_t i = 0; i < content.size; i++)
        if (copy[i] == '/' || copy[i] == '\\' || (copy[i] == '.' && copy[i + 1] == '.'))
            copy[i] = '_';
    return (rp_str){copy, content.size};
}

void fuzz_write_members(rp_str members)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    for (fuzz_cut(&members, FUZZ_MEMBER); members.size;) {
        rp_str content = fuzz_cut(&members, FUZZ_MEMBER), line = fuzz_cut(&content, "\n");
        char *name = rp_arena_copy(&arena, line.at, rp_min(line.size, 200));
        if (!rp_name_stays_inside(name) ||
            !fuzz_passed(rp_folder_create(rp_path_parent(&arena, name))))
            continue;
        bool is_sql = rp_ends_with(name, ".sql"), is_manifest = rp_ends_with(name, ".manifest");
        if (is_sql || is_manifest)
            *strrchr(name, '.') = '\0';
        if (is_manifest) {
            write_archive(name, content, members);
            return;
        }
        if (is_sql)
            write_database(name, content, &arena);
        else
            write_bytes(name, confine(content, &arena));
    }
}
