"""Evaluates rocprof-compute's own formula texts row by row, sharing nothing with the product."""

import ast
import math
import operator
import statistics

NAN = math.nan
BUILT_IN = {
    "GRBM_GUI_ACTIVE_PER_XCD": "GRBM_GUI_ACTIVE / $num_xcd",
    "GRBM_COUNT_PER_XCD": "GRBM_COUNT / $num_xcd",
    "GRBM_SPI_BUSY_PER_XCD": "GRBM_SPI_BUSY / $num_xcd",
    "w": "ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / $GRBM_GUI_ACTIVE_PER_XCD), 0)",
    "numActiveCUs": "TO_INT(MIN($w / $max_waves_per_cu * 8"
    " + MIN(MOD($w, $max_waves_per_cu), 8), $cu_per_gpu))",
    "hbmBandwidth": "$max_mclk / 1000 * 32 * $num_hbm_channels",
}
DENOMINATORS = {
    "per_kernel": "1",
    "per_wave": "SQ_WAVES",
    "per_cycle": "$GRBM_GUI_ACTIVE_PER_XCD",
    "per_second": "((End_Timestamp - Start_Timestamp) / 1000000000)",
}


def divide(a, b):
    return a / b if b else NAN if not a or math.isnan(a) else math.copysign(math.inf, a)


def each(function, *args):
    """Applies by row, where a list is a vector and anything else a scalar."""
    sizes = [len(a) for a in args if isinstance(a, list)]
    if not sizes:
        return function(*args)
    return [function(*(a[i] if isinstance(a, list) else a for a in args)) for i in range(sizes[0])]


def quantile(values, fraction):
    values = sorted(values)
    rank, t = divmod(fraction * (len(values) - 1), 1)
    low, high = values[int(rank)], values[min(int(rank) + 1, len(values) - 1)]
    return low + (high - low) * t if t < 0.5 else high - (high - low) * (1 - t)


def parse(formula):
    return ast.parse(formula.replace("$", "_"), mode="eval").body


OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: divide}
AGGREGATES = {
    "AVG": lambda v: sum(v) / len(v),
    "SUM": math.fsum,
    "MIN": min,
    "MAX": max,
    "MEDIAN": statistics.median,
    "STD": lambda v: statistics.stdev(v) if len(v) > 1 and math.isfinite(sum(v)) else NAN,
}
BY_ROW = {
    "MIN": min,
    "MAX": max,
    "MOD": operator.mod,
    "TO_INT": math.trunc,
    "NOISE_CLAMP": lambda difference, _: max(difference, 0),
    "ROUND": lambda x, digits: round(x * 10**digits) / 10**digits if math.isfinite(x) else x,
}


class Oracle:
    def __init__(self, tables, facts, unit, pooled):
        self.tables, self.facts, self.unit, self.pooled = tables, facts, unit, pooled

    def cell(self, formula, level="pmc_perf"):
        """NaN where upstream leaves the cell blank."""
        try:
            return self.value(parse(formula.replace("$denom", DENOMINATORS[self.unit])), level)
        except KeyError:
            return NAN

    def value(self, node, level):
        if isinstance(node, ast.Constant):
            return NAN if node.value is None else node.value
        if isinstance(node, ast.Name) and node.id[1:] in BUILT_IN:
            return self.value(parse(BUILT_IN[node.id[1:]]), "pmc_perf")
        if isinstance(node, ast.Name) and node.id[0] == "_":
            return self.facts[node.id[1:]]
        if isinstance(node, (ast.Name, ast.Subscript)):
            name = ast.unparse(node)
            return [row[name] for row in self.tables[level]]
        if isinstance(node, ast.BinOp):
            sides = self.value(node.left, level), self.value(node.right, level)
            return each(OPERATORS[type(node.op)], *sides)
        if isinstance(node, ast.IfExp):
            parts = node.test.left, node.test.comparators[0], node.body, node.orelse
            return each(
                lambda a, b, x, y: x if a != b else y, *(self.value(p, level) for p in parts)
            )
        return self.call(node.func.id, node.args, level)

    def call(self, name, nodes, level):
        args = [self.value(n, level) for n in nodes]
        if name in BY_ROW and (name not in AGGREGATES or len(args) == 2):
            return each(BY_ROW[name], *args)
        if name == "AVG" and self.pooled and (weights := self.divisors(nodes[0], level)):
            rows = [(r, w) for r, w in zip(args[0], weights) if math.isfinite(r) and w]
            return divide(math.fsum(r * w for r, w in rows), math.fsum(w for _, w in rows))
        if name == "SUM" and not isinstance(args[0], list):  # A constant holds for each dispatch.
            return args[0] * len(self.tables[level])
        values = [v for v in args[0] if not math.isnan(v)]
        if not values:
            return NAN
        return quantile(values, args[1]) if name == "QUANTILE" else AGGREGATES[name](values)

    def divisors(self, node, level):
        """The product of a quotient's per-dispatch divisors, or None for another shape."""
        if isinstance(node, ast.IfExp):
            return self.divisors(node.body, level)
        if not isinstance(node, ast.BinOp) or not isinstance(node.op, (ast.Mult, ast.Div)):
            return None
        left = self.divisors(node.left, level)
        divides = isinstance(node.op, ast.Div)
        right = self.value(node.right, level) if divides else self.divisors(node.right, level)
        if not isinstance(right, list):
            return left
        return each(operator.mul, left, right) if left else right
