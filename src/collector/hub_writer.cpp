/*
 * The counters as a rocpd database, written through Profiler Hub, which keeps it in memory until
 * the commit. Its counter events have no dispatch id, so that goes in each one's correlation id.
 */
#include <profiler-hub/storage.hpp>
#include <profiler-hub/writer.hpp>
#include <profiler-hub/writer_types.hpp>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <exception>
#include <memory>
#include <set>
#include <string>
#include <unistd.h>
#include <utility>

extern "C" {
#include "collector/writer.h"

#include "base/marks.h"
}

namespace
{

namespace types = profiler_hub::writer_types;

constexpr size_t NODE = 1;

struct hub_writer : rp_counter_writer {
    std::string path, draft;
    size_t pid = 0;
    types::track_info_t track{};
    std::set<uint64_t> gpus;                          /* Those registered so far, */
    std::set<std::pair<uint64_t, uint64_t>> counters; /* and the (GPU, counter) pairs. */
    std::unique_ptr<profiler_hub::writer_t> hub;
};

/* The callers are C, so every exception ends here. */
template <typename Work> rp_error *guarded(Work work) noexcept
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return rp_error_memory();
    } catch (const std::exception &error) {
        return rp_bad_input("Profiler Hub: %s", error.what());
    } catch (...) {
        return rp_bad_input("Profiler Hub failed, and gave no reason");
    }
}

void start(hub_writer &w, const std::string &stem)
{
    w.pid = static_cast<size_t>(getpid());
    w.path = stem + RP_HUB_FILE_ENDING;
    w.draft = w.path + ".tmp";
    unlink(w.draft.c_str()); /* Profiler Hub will not start on a file that exists. */
    w.hub = std::make_unique<profiler_hub::writer_t>(
        std::make_unique<profiler_hub::storage_t>(w.draft, "ridgepoint" + std::to_string(w.pid)));

    types::node_info_t node{};
    node.node_id = NODE;
    node.machine_id = "unknown"; /* The SDK's database describes the machine. */
    w.hub->register_node_info(node);

    types::process_info_t process{};
    process.node_id = NODE;
    process.pid = w.pid;
    process.ppid = static_cast<size_t>(getppid());
    w.hub->register_process_info(process);

    w.track.name = "counters";
    w.track.node_id = NODE;
    w.track.process_id = w.pid;
    w.hub->register_track_info(w.track);
}

/* Registers the counter and its GPU when they are new. */
types::pmc_info_unique_id_t find_counter(hub_writer &w, uint64_t gpu, const rp_counted_value &value)
{
    const types::agent_unique_id_t agent_id{"GPU", gpu};
    const types::pmc_info_unique_id_t id{{value.name.at, value.name.size}, agent_id};
    if (w.gpus.insert(gpu).second) {
        types::agent_info_t agent{};
        agent.unique_id = agent_id;
        agent.node_id = NODE;
        agent.process_id = w.pid;
        w.hub->register_agent_info(agent);
    }
    if (w.counters.insert({gpu, value.id}).second) {
        types::pmc_info_t counter{};
        counter.unique_id = id;
        counter.symbol = id.name;
        counter.target_arch = "GPU";
        counter.node_id = NODE;
        counter.process_id = w.pid;
        w.hub->register_pmc_info(counter);
    }
    return id;
}

rp_error *write_events(rp_counter_writer *writer, const rp_counted_launch *launch,
                       const rp_counted_value *values, size_t count)
{
    auto &w = *static_cast<hub_writer *>(writer);
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return guarded([&]() -> rp_error * {
        types::pmc_event_data_t data{};
        data.event.emplace().correlation_id = launch->dispatch_id;
        data.sample.track = w.track;
        data.sample.timestamp = static_cast<size_t>(now.tv_sec * 1000000000 + now.tv_nsec);
        for (const rp_counted_value *value = values; value < values + count; value++) {
            data.value = std::isfinite(value->value) ? value->value : NAN; /* Stored as NULL. */
            w.hub->insert_pmc_event_data(data, find_counter(w, launch->gpu_id, *value));
        }
        return nullptr;
    });
}

rp_error *commit(rp_counter_writer *writer)
{
    auto &w = *static_cast<hub_writer *>(writer);
    return guarded([&]() -> rp_error * {
        w.hub->flush_in_memory_data_to_disk();
        w.hub.reset();
        return rename(w.draft.c_str(), w.path.c_str()) == 0
                   ? nullptr
                   : rp_error_system(w.path.c_str(), "create");
    });
}

void release(rp_counter_writer *writer)
{
    std::unique_ptr<hub_writer> w(static_cast<hub_writer *>(writer));
    w->hub.reset();
    unlink(w->draft.c_str());
}

} // namespace

rp_error *rp_counter_writer_open(const char *stem, rp_counter_writer **writer)
{
    return guarded([&]() -> rp_error * {
        auto *w = new hub_writer();
        *writer = w;
        **writer = {write_events, commit, release};
        start(*w, stem);
        return nullptr;
    });
}
