/* What a table may show as a drawing. A picture has no positions: each renderer lays it out. */
#ifndef RP_PICTURE_H
#define RP_PICTURE_H

#include "base/base.h"

/* A memory level's bandwidth in GB/s, which slopes; or a flat peak, in the unit of the y axis. */
typedef struct {
    const char *name; /* "HBM", "FP32 vector" */
    double rate;      /* Finite, and over 0. */
    uint32_t level;   /* A bandwidth's, into `levels`; RP_NONE for a flat peak. */
    bool is_measured; /* Else it is from the data sheet, which the drawing says. */
} rp_roof;

/* A kernel, a launch shape or a dispatch. */
typedef struct {
    int64_t number;           /* What marks its points, and its row of the table. */
    const char *label, *name; /* At most about 150 bytes; and in full. */
} rp_plot_item;

typedef struct {
    uint32_t item, level;
    double x, y; /* Finite, and over 0. An item's points share their y. */
} rp_point;

/* A roofline, on log-log axes. It may lack points, or roofs of either kind. */
typedef struct {
    const char *x_unit, *y_unit; /* "FLOP/byte", "GFLOP/s" */
    const char **levels;         /* From the farthest memory to the nearest. */
    rp_roof *roofs;
    rp_plot_item *items; /* The most time first. Each has a point. */
    rp_point *points;
    size_t level_count, roof_count, item_count, point_count;
} rp_plot;

typedef enum { RP_INFLOW, RP_INSIDE, RP_OUTFLOW } rp_line_place;

/* One figure of a box, or of the arrow that enters or leaves it. */
typedef struct {
    rp_line_place place;
    const char *label, *unit; /* "Hit", "%". The unit is "" for a count. */
    double value;             /* NaN is missing. */
    bool doubtful;
    const char *key; /* Its metric's, or NULL. */
} rp_box_line;

/* An inflow comes from the stage before, and an outflow goes to the one after. */
typedef struct {
    const char *title;
    uint32_t stage; /* From 0, with no gaps. Boxes are in the order of their stages. */
    rp_box_line *lines;
    size_t line_count;
} rp_box;

/* The way from waves to memory, as stages of up to four boxes. */
typedef struct {
    rp_box *boxes;
    size_t box_count;
    const char *caption; /* What the counts are per. */
} rp_diagram;

enum { RP_STRIP_CELLS = 840 };

typedef struct {
    const char *label;
    uint8_t cells[RP_STRIP_CELLS]; /* What it was doing in each equal stretch; 0 for nothing. */
} rp_strip;

/* The states of several things over time. */
typedef struct {
    rp_strip *at;
    size_t count;
    const char *const *kinds; /* By the value of a cell. */
    size_t kind_count;
    double span;
    const char *axis;
} rp_strips;

#endif
