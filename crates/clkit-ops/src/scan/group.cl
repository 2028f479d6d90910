// A scan across one work-group, of one TERM from each work-item. NO_TERM is the sum of no terms.
//
// The terms form a table. One work-item scans each row, and then one scans the rows' totals. That
// takes three barriers, where a tree takes eight or more.

#define COLUMNS (GROUP < 16 ? GROUP : 16)
#define ROWS (GROUP / COLUMNS)
// Each row has one more cell for its total, which also avoids bank conflicts.
#define CELL(row, column) ((row) * (COLUMNS + 1) + (column))
#define TOTAL_CELL CELL(ROWS, 0)
#define TABLE_CELLS (TOTAL_CELL + 1)

INLINE TERM scan_cells(local TERM *cells, uint count, uint step) {
    TERM sum = NO_TERM;
    UNROLLED for (uint i = 0; i < count; i++) {
        TERM term = cells[i * step];
        cells[i * step] = sum;
        sum += term;
    }
    return sum;
}

// Returns the sum of the terms of all earlier work-items, and leaves the sum of all terms in
// table[TOTAL_CELL]. The whole work-group must call this.
INLINE TERM scan_group(local TERM *table, TERM term) {
    uint row = ITEM / COLUMNS, column = ITEM % COLUMNS;
    table[CELL(row, column)] = term;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < ROWS) table[CELL(ITEM, COLUMNS)] = scan_cells(table + CELL(ITEM, 0), COLUMNS, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM == 0) table[TOTAL_CELL] = scan_cells(table + CELL(0, COLUMNS), ROWS, CELL(1, 0));
    barrier(CLK_LOCAL_MEM_FENCE);
    return table[CELL(row, COLUMNS)] + table[CELL(row, column)];
}
