#include "capture/compiled.h"

#include <stdlib.h>

void rp_compiled_deinit(rp_compiled *compiled)
{
    RP_EACH (list, &compiled->lists) {
        rp_intern_deinit(&list->columns);
        free(list->cells.at);
    }
    free(compiled->lists.at);
    free(compiled->facts.at);
    rp_intern_deinit(&compiled->texts);
    *compiled = (rp_compiled){0};
}

const char *rp_compiled_keep(rp_compiled *compiled, const char *text)
{
    uint32_t number = rp_intern_add_text(&compiled->texts, text);
    return number == RP_NONE ? NULL : rp_intern_text(&compiled->texts, number);
}

rp_compile_list *rp_compiled_list(rp_compiled *compiled, const char *name, const char *title)
{
    char word[80] = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof word; i++)
        word[i] = (char)(rp_is_word(name[i]) ? name[i] : '_');
    rp_compile_list fresh = {.id = rp_compiled_keep(compiled, word), .title = title};
    RP_EACH (list, &compiled->lists)
        if (list->id == fresh.id)
            return list;
    return fresh.id && rp_vec_push(&compiled->lists, fresh) ? rp_vec_last(&compiled->lists) : NULL;
}

bool rp_compile_list_add(rp_compile_list *list, const char *column, rp_value value)
{
    rp_compile_cell cell = {list->rows - 1, rp_intern_add_text(&list->columns, column), value};
    return cell.column != RP_NONE && rp_vec_push(&list->cells, cell);
}
