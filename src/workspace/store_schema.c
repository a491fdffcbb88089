/* Schema 1.4.0 of rocprof-compute. Optiq finds everything by these names. */
#include "workspace/store.h"

#include "workspace/sql.h"

#define OF_WORKLOAD "workload_id INTEGER NOT NULL REFERENCES compute_workload"
#define OF_KERNEL "kernel_uuid INTEGER NOT NULL REFERENCES compute_kernel"
#define VALUE(owner)                                                                               \
    "(value_uuid INTEGER PRIMARY KEY, metric_uuid INTEGER NOT NULL REFERENCES "                    \
    "compute_metric_definition, " owner ", value_name VARCHAR, value FLOAT);"
#define POINT(owner)                                                                               \
    "(roofline_uuid INTEGER PRIMARY KEY, " owner ", total_flops FLOAT, l1_cache_data FLOAT, "      \
    "l2_cache_data FLOAT, hbm_cache_data FLOAT, lds_cache_data FLOAT);"
#define METRIC_COLUMNS                                                                             \
    "metric_uuid, d.name AS metric_name, metric_id, description, table_name, sub_table_name, "     \
    "unit, value_uuid, value_name, value "

/* clang-format off */
static const char schema[] =
    "CREATE TABLE compute_metadata (id INTEGER PRIMARY KEY, compute_version VARCHAR, "
        "git_version VARCHAR, schema_version VARCHAR);"
    "INSERT INTO compute_metadata VALUES (1, '3.3.0', 'ridgepoint " RP_VERSION "', '1.4.0');"
    "CREATE TABLE compute_workload (workload_id INTEGER PRIMARY KEY, name VARCHAR, sub_name VARCHAR, "
        "sys_info_extdata JSON, roofline_bench_extdata JSON, profiling_config_extdata JSON);"
    "CREATE TABLE compute_kernel (kernel_uuid INTEGER PRIMARY KEY, " OF_WORKLOAD ", kernel_name VARCHAR);"
    "CREATE TABLE compute_dispatch (dispatch_uuid INTEGER PRIMARY KEY, " OF_KERNEL ", dispatch_id INTEGER, "
        "gpu_id INTEGER, start_timestamp INTEGER, end_timestamp INTEGER);"
    "CREATE TABLE compute_metric_definition (metric_uuid INTEGER PRIMARY KEY, " OF_WORKLOAD ", "
        "name VARCHAR, metric_id VARCHAR, description TEXT, table_name VARCHAR, "
        "sub_table_name VARCHAR, unit VARCHAR);"
    "CREATE TABLE compute_kernel_metric_value " VALUE(OF_KERNEL)
    "CREATE TABLE compute_workload_metric_value " VALUE(OF_WORKLOAD)
    "CREATE TABLE compute_kernel_roofline_data " POINT(OF_KERNEL)
    "CREATE TABLE compute_workload_roofline_data " POINT(OF_WORKLOAD)
    "CREATE TABLE compute_pcsampling (pc_sampling_uuid INTEGER PRIMARY KEY, " OF_KERNEL ", "
        "source VARCHAR, instruction VARCHAR, count INTEGER, \"offset\" INTEGER, count_issue INTEGER, "
        "count_stall INTEGER, stall_reason JSON);"
    "CREATE VIEW compute_kernel_view AS "
        "SELECT kernel_uuid, workload_id, w.name AS workload_name, kernel_name, "
            "count(*) AS dispatch_count, sum(ns) AS duration_ns_sum, min(ns) AS duration_ns_min, "
            "max(ns) AS duration_ns_max, "
            "avg(CASE WHEN place IN ((timed + 1) / 2, timed / 2 + 1) THEN ns END) AS duration_ns_median, "
            "avg(ns) AS duration_ns_mean "
        "FROM (SELECT kernel_uuid, ns, count(ns) OVER (PARTITION BY kernel_uuid) AS timed, "
                "row_number() OVER (PARTITION BY kernel_uuid ORDER BY ns IS NULL, ns) AS place "
            "FROM (SELECT kernel_uuid, end_timestamp - start_timestamp AS ns FROM compute_dispatch)) "
        "JOIN compute_kernel USING (kernel_uuid) JOIN compute_workload w USING (workload_id) "
        "GROUP BY kernel_uuid;"
    "CREATE VIEW compute_kernel_metric_view AS "
        "SELECT d.workload_id AS workload_id, w.name AS workload_name, kernel_uuid, kernel_name, " METRIC_COLUMNS
        "FROM compute_kernel_metric_value JOIN compute_metric_definition d USING (metric_uuid) "
        "JOIN compute_kernel USING (kernel_uuid) JOIN compute_workload w ON w.workload_id = d.workload_id;"
    "CREATE VIEW compute_workload_metric_view AS "
        "SELECT d.workload_id AS workload_id, w.name AS workload_name, " METRIC_COLUMNS
        "FROM compute_workload_metric_value JOIN compute_metric_definition d USING (metric_uuid) "
        "JOIN compute_workload w ON w.workload_id = d.workload_id;";
/* clang-format on */

const char *const rp_store_views[] = {"kernel", "kernel_metric", "workload_metric", NULL};

rp_error *rp_store_create(rp_db *db)
{
    return rp_db_create(db, schema);
}

rp_error *rp_store_is_empty(const rp_db *db, bool *is_empty)
{
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    RP_TRY(rp_query_start(&query, db, "SELECT 1 FROM compute_workload"));
    *is_empty = !rp_query_next(&query);
    return rp_query_finish(&query);
}

rp_error *rp_store_stream_view(const rp_db *db, const char *view, const rp_row_stream *stream)
{
    RP_AUTO(rp_query_deinit) rp_query query = {0};
    RP_TRY(rp_query_start(&query, db, "SELECT * FROM \"compute_%w_view\"", view));
    return rp_sql_deliver(db, &query, stream, NULL);
}
