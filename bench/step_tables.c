/* The baseline for nsys exports: fetches every cell of the named tables through SQLite, and no
 * more. */
#include <sqlite3.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    sqlite3 *db = NULL;
    unsigned long long sum = 0;
    int failed =
        argc < 3 || sqlite3_open_v2(argv[1], &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    for (int table = 2; !failed && table < argc; table++) {
        sqlite3_stmt *rows = NULL;
        char *sql = sqlite3_mprintf("SELECT * FROM \"%w\"", argv[table]);
        failed = !sql || sqlite3_prepare_v2(db, sql, -1, &rows, NULL);
        for (int width = sqlite3_column_count(rows); !failed && sqlite3_step(rows) == SQLITE_ROW;)
            for (int column = 0; column < width; column++)
                sum += (unsigned long long)sqlite3_column_int64(rows, column);
        failed |= sqlite3_finalize(rows);
        sqlite3_free(sql);
    }
    sqlite3_close(db);
    if (failed)
        fputs("give a database and the names of its tables\n", stderr);
    else
        printf("%llu\n", sum);
    return failed != 0;
}
