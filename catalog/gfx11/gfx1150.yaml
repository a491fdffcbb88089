# gfx1150, gfx1152 and gfx1153, as a delta against gfx1151. Their panels and formulas are the same.
terms: {}
