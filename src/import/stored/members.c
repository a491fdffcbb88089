#include "import/stored/members.h"

#include <sys/stat.h>

static rp_error *add_under(const char *root, const char *folder, rp_arena *arena, rp_files *files)
{
    RP_AUTO(rp_vec_deinit) rp_files entries = {0};
    RP_TRY(rp_folder_list(folder, arena, &entries));
    RP_EACH (entry, &entries) {
        struct stat own, target;
        if (lstat(entry->path, &own) != 0 || stat(entry->path, &target) != 0)
            continue;
        if (S_ISDIR(own.st_mode))
            RP_TRY(add_under(root, entry->path, arena, files));
        else if (S_ISREG(target.st_mode) && rp_path_is_within(entry->path, root))
            RP_NEED(rp_vec_push(files, *entry));
    }
    return NULL;
}

rp_error *rp_files_under(const char *folder, rp_arena *arena, rp_files *files)
{
    return add_under(folder, folder, arena, files);
}

/* A database that is in use has its latest rows in a log beside it. */
static rp_error *add_with_logs(const rp_file *file, rp_arena *arena, rp_files *files)
{
    static const char *const endings[] = {"-wal", "-journal"};
    RP_NEED(rp_vec_push(files, *file));
    for (size_t i = 0; i < RP_COUNT(endings); i++) {
        const char *path = rp_arena_printf(arena, "%s%s", file->path, endings[i]);
        rp_file log = {0};
        RP_NEED(path);
        RP_TRY(rp_error_forgive(rp_file_stat(path, &log)));
        RP_NEED(!log.path || log.is_folder || rp_vec_push(files, log));
    }
    return NULL;
}

rp_error *rp_input_members(const rp_input *input, rp_arena *arena, rp_files *files)
{
    RP_AUTO(rp_vec_deinit) rp_files all = {0};
    RP_AUTO(rp_intern_deinit) rp_intern seen = {0};
    RP_EACH (file, &input->files)
        RP_TRY(add_with_logs(file, arena, &all));
    /* A table of counters without its sysinfo.csv may lie in anyone's folder. */
    if (input->parts.count || input->ranks.count ||
        (input->importer->read && rp_file_exists(input->system_path)))
        RP_TRY(rp_files_under(input->folder, arena, &all));
    RP_EACH (file, &all) {
        uint32_t known = rp_intern_count(&seen), number = rp_intern_add_text(&seen, file->path);
        RP_NEED(number != RP_NONE && (number < known || rp_vec_push(files, *file)));
    }
    return NULL;
}
